#pragma once

#include "model/base/numbers.hpp"
#include "model/kernels/arithmetic.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

// Padding takes part as geometry.pad_value in both.
void max_pool(const Geometry& geometry, ByteView input, ByteSpan output);

// Each window's sum of raw bytes goes through the output stage.
void average_pool(const Geometry& geometry, const ChannelScale& scale, const OutputStage& stage,
                  ByteView input, ByteSpan output);

}  // namespace hydrate
