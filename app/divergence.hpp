#pragma once

#include "app/commands.hpp"
#include "app/verdict_output.hpp"

namespace hydrate {

// Words the command that replays the diverging layer, and records a waveform around the divergence.
// Recording slows RTL down, so that is a second run of the same command.
Leads follow_up(const RunOptions& options, const Verdict& verdict, const Progress& progress);

}  // namespace hydrate
