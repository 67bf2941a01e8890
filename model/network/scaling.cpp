#include "model/network/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/error.hpp"

namespace hydrate {

namespace {

constexpr int kMultiplierBits = 10;
constexpr double kSmallestGain = 0x1p-35;  // at a shift of 30
constexpr double kSaturatingOffset = 2048;
// Leaves the other half of the accumulator's range to the sum.
constexpr double kLargestBias = 1 << 30;

}  // namespace

ChannelScale channel_scale(double gain, double offset) {
  if (!std::isfinite(gain) || !std::isfinite(offset)) {
    refuse("a channel with gain {} and offset {} cannot be scaled", gain, offset);
  }
  // The offset passes through the multiplier as a bias. Where the gain is too small to carry it, as in
  // a dead channel, the gain is raised to the least that can.
  const double least = std::max(std::min(std::abs(offset), kSaturatingOffset) / kLargestBias, kSmallestGain);
  gain = std::copysign(std::max(std::abs(gain), least), gain);

  int exponent = 0;
  std::frexp(gain, &exponent);
  const int shift = std::max(kMultiplierBits - kOutputFractionBits - exponent, 0);
  const double largest = shift > 0 ? (1 << kMultiplierBits) - 1 : 32767;
  const double multiplier =
      std::clamp(std::round(std::ldexp(gain, kOutputFractionBits + shift)), -largest, largest);

  // Dividing by the gain that was asked for, not the rounded one, keeps the sum at which the output is
  // zero. The raw sum holds the input's zero point, so both terms can be far larger than the output.
  const double bias = std::clamp(offset / gain, -kLargestBias, kLargestBias);
  const double rounding = (std::ldexp(1, shift) - 1) / 2;
  return {static_cast<std::int32_t>(std::round(bias + rounding)), static_cast<std::int16_t>(multiplier),
          static_cast<std::uint8_t>(shift)};
}

std::int32_t residual_multiplier(double ratio) {
  const double multiplier = std::round(std::ldexp(ratio, kOutputFractionBits));
  if (!(multiplier >= 0 && multiplier < (1 << kResidualMultiplierBits))) {
    refuse("a residual's step is {} times the output's; the output stage takes from 0 to below {}", ratio,
           1 << (kResidualMultiplierBits - kOutputFractionBits));
  }
  return static_cast<std::int32_t>(multiplier);
}

}  // namespace hydrate
