#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <span>

#include "model/import/matrix.hpp"
#include "model/import/ridge.hpp"
#include "model/kernels/arithmetic.hpp"

namespace hydrate {

// Pruning makes two of each four adjacent weights zero. It needs a multiple of four inputs.
constexpr int kPruningGroup = 4;

// The nearest of 0, +-1, +-2, +-4, ... +-64.
[[gnu::always_inline]] inline float nearest_weight(float value) {
  constexpr std::uint32_t kHalfOfMantissa = 1U << 22;
  constexpr std::uint32_t kExponent = 0xFFU << 23;
  const float size = std::clamp<float>(std::abs(value), 1, kLargestWeight);
  const auto power = std::bit_cast<float>((std::bit_cast<std::uint32_t>(size) + kHalfOfMantissa) & kExponent);
  return std::abs(value) < 0.5F ? 0 : std::copysign(power, value);
}

// Powers of two, [output][input], in proportion to each output's fitted weights. Columns are rounded one at a
// time, and those still to come make up for the error (GPTQ), and for what is pruned (SparseGPT). Each output
// keeps the best of several scales.
Matrix round_weights(const RidgeFit& fit, bool prune);

// The same without examples: each weight goes to its nearest, and the smallest are pruned.
Matrix round_plainly(Matrix weights, bool prune);

// What a weight of 1 is worth if the largest of these is to be 64.
float unit_of_largest(std::span<const float> weights);

// The factor by which one output's weights differ from valid ones, if there is one.
std::optional<float> power_of_two_unit(std::span<const float> weights);

// Whether every output has one.
bool are_powers_of_two(const Matrix& weights);

bool is_pruned(std::span<const float> weights);

}  // namespace hydrate
