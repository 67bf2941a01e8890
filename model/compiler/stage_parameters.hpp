// What a stream's stage holds on chip, and how that lies in memory.
#pragma once

#include <span>

#include "model/design/stage_sizes.hpp"
#include "model/kernels/arithmetic.hpp"
#include "model/kernels/fixed_point.hpp"

namespace hydrate {

// Unpacked, it also has the outputs that fill up the last group.
struct StageParameters {
  std::vector<std::int32_t> weights;     // [output][tap][operand]; -1, 0 or 1 for binary and ternary lanes
  std::vector<std::int32_t> thresholds;  // [output][level - 1]
  std::vector<ChannelScale> scales;
  std::uint8_t pad_level = 0;
  OutputStage stage;
  std::uint8_t highest = 255;
  Bytes tap_scales;
  TanhTable tanh;

  // With its tap's scale.
  std::int32_t scaled_weight(const StageSizes& sizes, std::int64_t index) const;
  // What lanes that invert their activation add to each output's sum.
  std::vector<std::int64_t> excess(const StageSizes& sizes) const;
};

Bytes pack_stage(const StageSizes& sizes, const StageParameters& parameters);
StageParameters unpack_stage(const StageSizes& sizes, ByteView bytes);

// For each row of weights. All of a stage's lanes wait for the slowest.
Bytes booth_step_cycles(const StageSizes& sizes, const StageParameters& parameters);

// Numbers of up to 32 bits, from the low end of the bytes. The place to put one must be zero.
void put_bits(ByteSpan bytes, std::int64_t first, int count, std::uint32_t value);
std::uint32_t take_bits(ByteView bytes, std::int64_t first, int count);
std::int32_t take_signed_bits(ByteView bytes, std::int64_t first, int count);

}  // namespace hydrate
