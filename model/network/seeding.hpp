// What the seeding of the CNN and of the head share. It uses only operations that the C++ standard or
// IEEE 754 fixes to the bit: no standard distribution, and no function but the square root.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "model/network/network.hpp"

namespace hydrate::seeding {

enum Stream { kCnnStream, kLstmStream, kHypervectorStream, kInputStream };

class Random {
 public:
  // Each part of a network has a stream of its own.
  Random(std::uint32_t seed, std::uint32_t stream) : engine_(std::uint64_t{stream} << 32U | seed) {}

  int below(int limit) { return static_cast<int>(engine_() % limit); }
  double around_zero(double reach) { return reach * (below(2001) - 1000) / 1000; }
  Bytes bytes(std::int64_t count);
  Bytes activations(std::int64_t count);                 // from 32 to 223
  std::vector<std::int8_t> weights(std::int64_t count);  // every code is equally likely

 private:
  std::mt19937_64 engine_;
};

// Zeroes the two smallest of each four.
void keep_two_of_four(std::span<std::int8_t> weights);

// SiLU from steps of 1/16 about `zero_point`. Far above it, a step becomes `slope` steps of the output.
ActivationTable silu_table(int zero_point, double slope, const Tensor& output);

// The mean and variance of each channel's sums.
class Moments {
 public:
  explicit Moments(int channels) : sums_(channels), squares_(channels) {}

  void add(std::span<const std::int32_t> pixels);  // a pixel's channels are adjacent
  double mean(std::size_t channel) const { return sums_[channel] / count_; }
  double variance(std::size_t channel) const;
  double mean_variance() const;

 private:
  std::vector<double> sums_;
  std::vector<double> squares_;
  double count_ = 0;
};

}  // namespace hydrate::seeding
