// The number formats and the bit-exact arithmetic of every block. docs/arithmetic.md explains them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace hydrate {

// A weight is 0 or a power of two up to 64, of either sign. Its code is a sign bit over three bits
// that are 0 for zero, and otherwise the shift plus one.
constexpr int kLargestWeight = 64;

constexpr std::int8_t decode_weight(unsigned code) {
  const int magnitude = (1 << (code & 7U)) >> 1;
  return static_cast<std::int8_t>((code & 8U) != 0 ? -magnitude : magnitude);
}

constexpr std::uint8_t encode_weight(int weight) {
  const auto magnitude = static_cast<unsigned>(weight < 0 ? -weight : weight);
  return static_cast<std::uint8_t>((weight < 0 ? 8U : 0U) | std::bit_width(magnitude));
}

constexpr int kOutputFractionBits = 14;
constexpr int kResidualMultiplierBits = 20;

// Batch norm and scaling of one output channel: its gain is multiplier / 2^(14 + shift).
struct ChannelScale {
  std::int32_t bias = 0;
  std::int16_t multiplier = 0;
  std::uint8_t shift = 0;  // 0 to 31
  bool operator==(const ChannelScale&) const = default;
};

// The part of the output stage that a layer's channels share.
struct OutputStage {
  std::uint8_t zero_point = 0;
  std::uint8_t lowest = 0;  // the zero point for ReLU, otherwise 0
  std::uint8_t residual_zero_point = 0;
  std::int32_t residual_multiplier = 0;  // 14 fraction bits, below 2^20; 0 without a residual
  bool operator==(const OutputStage&) const = default;
};

constexpr std::uint8_t requantise(std::int32_t sum, const ChannelScale& scale, const OutputStage& stage,
                                  std::uint8_t residual = 0) {
  const auto biased =
      static_cast<std::int32_t>(static_cast<std::uint32_t>(sum) + static_cast<std::uint32_t>(scale.bias));
  const std::int32_t narrow = std::clamp(biased >> scale.shift, -32768, 32767);
  const std::int32_t total = narrow * scale.multiplier +
                             (residual - stage.residual_zero_point) * stage.residual_multiplier +
                             (1 << (kOutputFractionBits - 1));
  return static_cast<std::uint8_t>(
      std::clamp<std::int32_t>((total >> kOutputFractionBits) + stage.zero_point, stage.lowest, 255));
}

// The pre-processor's map from one colour of a pixel to an activation; both have 8 fraction bits.
struct ColourScale {
  std::int32_t gain = 256;  // 0 to 4095
  std::int32_t offset = 0;  // signed, 21 bits
  bool operator==(const ColourScale&) const = default;
};

constexpr std::uint8_t normalise(std::uint8_t colour, const ColourScale& scale) {
  return static_cast<std::uint8_t>(std::clamp((colour * scale.gain + scale.offset) >> 8, 0, 255));
}

// An LSTM gate leaves the output stage as a byte around 128, in steps of 1/16, or of 1/32 for the
// candidate. One table then serves sigmoid and tanh, because tanh(x) = 2 sigmoid(2x) - 1.
constexpr OutputStage kGateStage{.zero_point = 128};
constexpr int kGates = 4;  // in the order input, forget, candidate, output
constexpr std::array<double, kGates> kGateStep{1.0 / 16, 1.0 / 16, 1.0 / 32, 1.0 / 16};
constexpr std::uint8_t kHiddenZeroPoint = 128;
constexpr double kHiddenStep = 1.0 / 128;

using SigmoidTable = std::array<std::uint8_t, 256>;

// Entry i is 256 sigmoid((i - 128) / 16), rounded, and at most 255.
const SigmoidTable& sigmoid_table();

// Advances one cell, which has 11 fraction bits, and gives its hidden value.
constexpr std::uint8_t lstm_cell(const std::uint8_t* gates, std::int16_t& cell, const SigmoidTable& table) {
  const int kept = (table[gates[1]] * cell + 128) >> 8;
  const int added = (table[gates[0]] * (table[gates[2]] - 128) + 8) >> 4;
  cell = static_cast<std::int16_t>(std::clamp(kept + added, -32768, 32767));
  const int squashed = table[std::clamp(((cell + 32) >> 6) + 128, 0, 255)] - 128;
  return static_cast<std::uint8_t>(((table[gates[3]] * squashed + 128) >> 8) + kHiddenZeroPoint);
}

constexpr int kHdLevels = 256;

// A tied vote gives 1 in odd dimensions and 0 in even ones, so that ties favour neither.
constexpr bool majority(std::int64_t ones, std::int64_t votes, int dimension) {
  return 2 * ones + (dimension & 1) > votes;
}

}  // namespace hydrate
