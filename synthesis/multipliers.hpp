// The two-speed multiplier beside its rivals: size and period by synthesis, and cycles by the factors.
#pragma once

#include <span>

#include "model/power/cost_model.hpp"
#include "synthesis/flow.hpp"

namespace hydrate {

enum class MultiplierKind { kCombinational, kPipelined, kSerial, kTwoSpeed };

struct Multiplier {
  MultiplierKind kind{};
  int bits = 0;  // of each factor

  // The path is its clock's period.
  Cost cost(const Flow& flow) const;
  // From the start to the product, if each `lanes` factors in a row wait for the slowest among them.
  double mean_cycles(std::span<const std::int64_t> factors, std::size_t lanes = 1) const;
};

// Of so many bits, which stand for -1 to 1.
std::vector<std::int64_t> uniform_factors(int bits);
std::vector<std::int64_t> gaussian_factors(int bits, double deviation);
std::vector<std::int64_t> nearest_factors(int bits, std::span<const float> values);

}  // namespace hydrate
