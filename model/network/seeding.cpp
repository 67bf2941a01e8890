#include "model/network/seeding.hpp"

#include <algorithm>
#include <cmath>

#include "model/network/weight_packing.hpp"

namespace hydrate::seeding {

Bytes Random::bytes(std::int64_t count) {
  Bytes values(round_up(count, 8));
  for (std::size_t at = 0; at < values.size(); at += 8) {
    const std::uint64_t word = engine_();
    for (int i = 0; i < 8; ++i) values[at + i] = static_cast<std::uint8_t>(word >> (8 * i));
  }
  values.resize(count);
  return values;
}

std::vector<std::int8_t> Random::weights(std::int64_t count) {
  std::vector<std::int8_t> values(count);
  unpack_weights(bytes(ceil_div(count, 2)), values);
  return values;
}

Bytes Random::activations(std::int64_t count) {
  Bytes values = bytes(count);
  for (std::uint8_t& value : values) value = 32 + 3 * value / 4;
  return values;
}

void keep_two_of_four(std::span<std::int8_t> weights) {
  for (std::size_t first = 0; first < weights.size(); first += 4) {
    std::array<int, 4> ranks{};  // all differ
    for (int i = 0; i < 4; ++i) ranks[i] = 4 * std::abs(weights[first + i]) + i;
    for (int i = 0; i < 4; ++i) {
      const auto larger = std::ranges::count_if(ranks, [&](int rank) { return rank > ranks[i]; });
      weights[first + i] = static_cast<std::int8_t>(larger < 2 ? weights[first + i] : 0);
    }
  }
}

ActivationTable silu_table(int zero_point, double slope, const Tensor& output) {
  ActivationTable table{1.0F / 16, static_cast<std::uint8_t>(zero_point)};
  for (int steps = -zero_point; steps < 256 - zero_point; ++steps) {
    const double silu = steps * sigmoid_table()[std::clamp(steps + 128, 0, 255)] / 256.0;
    table.entries.push_back(
        static_cast<std::uint8_t>(std::clamp(std::round(slope * silu) + output.zero_point, 0.0, 255.0)));
  }
  return table;
}

void Moments::add(std::span<const std::int32_t> pixels) {
  const std::size_t channels = sums_.size();
  for (std::size_t at = 0; at < pixels.size(); at += channels, ++count_) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const double sum = pixels[at + channel];
      sums_[channel] += sum;
      squares_[channel] += sum * sum;
    }
  }
}

double Moments::variance(std::size_t channel) const {
  return std::max(squares_[channel] / count_ - mean(channel) * mean(channel), 0.0);
}

double Moments::mean_variance() const {
  double total = 0;
  for (std::size_t channel = 0; channel < sums_.size(); ++channel) total += variance(channel);
  return total / static_cast<double>(sums_.size());
}

}  // namespace hydrate::seeding
