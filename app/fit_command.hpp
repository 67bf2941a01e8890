// `synth --fit` and `synth --held-out`.
#pragma once

#include <filesystem>
#include <string>

#include "app/commands.hpp"
#include "synthesis/flow.hpp"

namespace hydrate {

// Writes a technology that extends the given one with a cost model, and says how well that fits.
Outcome fit_command(const SharedOptions& shared, const Flow& flow, const std::filesystem::path& output,
                    const std::string& command_line, const Progress& progress);

Outcome held_out_command(const SharedOptions& shared, const Flow& flow, const Progress& progress);

// The same two for streams, with their energy.
Outcome fit_streams_command(const SharedOptions& shared, const Flow& flow,
                            const std::filesystem::path& output, const std::string& command_line,
                            const Progress& progress);
Outcome held_out_streams_command(const SharedOptions& shared, const Flow& flow, const Progress& progress);

}  // namespace hydrate
