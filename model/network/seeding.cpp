#include "model/network/seeding.hpp"

#include <algorithm>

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
