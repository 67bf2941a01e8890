// From a layer's bytes, weights and scales to a stage's levels, codes and thresholds, without any loss.
#pragma once

#include "model/compiler/stage_parameters.hpp"
#include "model/network/network.hpp"

namespace hydrate {

// Level k stands for the byte base + step x k.
struct Levels {
  int base = 0;
  int step = 1;

  int of(int byte) const { return (byte - base) / step; }
};

// From a unit's sum to the layer's own.
struct SumMap {
  std::int64_t gain = 1;
  std::int64_t offset = 0;

  std::int32_t operator()(std::int64_t sum) const { return static_cast<std::int32_t>(gain * sum + offset); }
};

struct LoweredStage {
  StageParameters parameters;
  std::vector<SumMap> sums;  // for each output
};

// Both take a folded design and a stage's index, and refuse values that its lanes or bits cannot hold.
Levels input_levels(const Design& design, const Network& network, std::size_t index);
LoweredStage lower_stage(const Design& design, const Network& network, std::size_t index);

// The rest of a layer, from the sum of one of its outputs.
std::uint8_t byte_of_sum(const Network& network, const Layer& layer, int output, std::int32_t sum);

inline FixedFormat fixed_format(const Design& design) {
  return {design.stream.integer_bits, design.stream.fraction_bits};
}

}  // namespace hydrate
