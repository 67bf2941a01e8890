#pragma once

#include <cstdint>
#include <span>

#include "model/kernels/arithmetic.hpp"

namespace hydrate {

// Some adjacent channels of some adjacent pixels. A pitch is the distance between two pixels.
struct SumBlock {
  const std::int32_t* sums = nullptr;
  std::int64_t sum_pitch = 0;
  std::int64_t pixels = 0;
  std::int64_t output_pitch = 0;  // the residual's too
};

// requantise() for a block with a channel per scale, vectorised. `residual` may be null, or `output`.
void requantise_block(const SumBlock& block, std::span<const ChannelScale> scales, const OutputStage& stage,
                      const std::uint8_t* residual, std::uint8_t* output);

}  // namespace hydrate
