// Measures how many bits flip at the lanes, on a sample of a layer's steps in the hardware's order.
#pragma once

#include <cstdint>

#include "model/base/numbers.hpp"
#include "model/design/design.hpp"
#include "model/interface/operands.hpp"
#include "model/network/network.hpp"

namespace hydrate {

// Sums over pairs of consecutive steps, each of eight adjacent lanes of one unit.
struct OperandTally {
  Operands sums;
  double lane_ops = 0;
  double activations_read = 0;
  double residuals_read = 0;

  Operands means() const;
};

// The pairs that are drawn from a layer. One that has no more is counted whole.
constexpr std::int64_t kSampledPairs = 2048;

// `input` has a byte for each activation, whatever the lanes' type.
void tally_convolution(OperandTally& tally, const Design& design, const Geometry& geometry,
                       std::span<const std::int8_t> weights, ByteView input,
                       std::int64_t pairs = kSampledPairs);

// A unit takes its channel of the residual pixel after pixel.
void tally_residual(OperandTally& tally, const Shape& shape, ByteView residual);

// Where projections are kept, one of the two vectors is empty.
void tally_lstm_step(OperandTally& tally, const Design& design, int lanes, const LstmLayer& layer,
                     ByteView input, ByteView hidden, std::int64_t pairs = kSampledPairs);

}  // namespace hydrate
