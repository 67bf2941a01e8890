// Networks of few bits, as a stream runs them: a chain of convolutions and max pools, whose activations are
// levels.
#pragma once

#include <span>

#include <functional>

#include "model/network/network.hpp"

namespace hydrate {

namespace seeding {
class Moments;
}  // namespace seeding

struct Precision {
  enum class Weights { kBinary, kTernary, kPowersOfTwo, kBytes };
  enum class Scales { kLayer, kRow, kPixel };

  Weights weights = Weights::kBinary;
  Scales scales = Scales::kLayer;
  int input_bits = 8;
  int activation_bits = 1;

  auto operator<=>(const Precision&) const = default;
};

constexpr int kMostThresholdBits = 4;

// Runs of the window's taps that each have a scale. A dense layer has none.
inline int tap_scale_count(Precision::Scales scales, const Geometry& geometry) {
  const int count =
      geometry.window.height * (scales == Precision::Scales::kPixel ? geometry.window.width : 1);
  return scales == Precision::Scales::kLayer || geometry.output.pixels() == 1 || count == 1 ? 0 : count;
}

// In units of what follows: a level, or a real output.
struct SumLine {
  double gain = 0, offset = 0;
};

// From a layer's index, one of its channels, and their sums.
using LineMaker = std::function<SumLine(int layer, int channel, const seeding::Moments& moments)>;

// Gives a chain that has its weights the rest, from its sums on these frames. A layer ends in the level that
// is nearest to each channel's line, from 0 to 2^bits - 1. The last ends in the lines' own values, up to
// `reach`.
void calibrate_chain(Network& network, std::vector<Bytes> frames, int bits, double reach,
                     const LineMaker& line_of);

// Puts a layer before all others that keeps the top bits of the input, unless those are all eight.
void quantise_input(Network& outline, int bits);

// Gives such a chain random weights, and spreads each channel over its levels on generated inputs.
void seed_low_bits(Network& outline, const Precision& precision, std::uint32_t seed = 1);

}  // namespace hydrate
