// From real factors to the output stage's integers.
#pragma once

#include <cstdint>

#include "model/kernels/arithmetic.hpp"

namespace hydrate {

// The scale under which the output, in steps above its zero point, is gain x raw sum + offset.
// The multiplier has ten bits where the shift allows: then a shifted sum is clamped only 1,024 steps
// or more from zero, and is finer than a sixteenth of a step. Gains may be negative or zero; beyond
// +-2 they are clamped. Values that are not finite are refused.
ChannelScale channel_scale(double gain, double offset);

// For a residual whose step is `ratio` times the output's. A ratio outside [0, 64) is refused.
std::int32_t residual_multiplier(double ratio);

}  // namespace hydrate
