#pragma once

#include "app/commands.hpp"
#include "synthesis/flow.hpp"

namespace hydrate {

// `synth --multipliers`. `weights` is a trained network, as for `hydrate import`.
Outcome multiplier_command(const SharedOptions& shared, const Flow& flow,
                           const std::optional<std::string>& weights, const Progress& progress);

}  // namespace hydrate
