// One engine of a streaming design, as folding has shaped it for a layer. docs/streams.md explains streams.
#pragma once

#include <string>

#include "model/base/numbers.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

// What a stage makes of its sums, in the order of the RTL's stream_pkg. A pool has none.
enum class Ending { kMaxima, kThresholds, kScaled, kSums, kRounded, kCells };

struct StreamStage {
  std::string name;
  int layer = 0;  // of the network
  Ending ending = Ending::kMaxima;
  Shape input, output;  // an LSTM's output has a row for each step
  Window window;
  int input_bits = 0;
  int output_bits = 0;
  int sum_bits = 0;
  int tap_scales = 0;  // runs of the window's taps that each have a scale
  int units = 1;
  int lanes = 1;
  Bytes step_cycles;  // of Booth lanes, for each row of weights
};

}  // namespace hydrate
