#pragma once

#include <set>
#include <string>

#include "model/base/progress.hpp"
#include "testbench/cosim/rtl_options.hpp"
#include "testbench/traces/checker.hpp"
#include "testbench/traces/survey.hpp"

namespace hydrate {

// Plays a trace's stimulus on a system in which `rtl_blocks` are RTL, up to the first difference.
// It elaborates SystemC, which a process can do once.
ReplayResult replay_trace(const Trace& trace, const std::set<std::string>& rtl_blocks, const RtlOptions& rtl,
                          const Progress& progress);

}  // namespace hydrate
