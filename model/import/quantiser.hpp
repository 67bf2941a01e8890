#pragma once

#include <span>
#include <vector>

#include "model/base/progress.hpp"
#include "model/import/float_network.hpp"

namespace hydrate {

struct Quantised {
  Network network;              // without an LSTM or a classifier
  std::vector<Bytes> features;  // of each calibration picture
  double feature_error = 0;     // their root-mean-square error, as a share of the float features' size
};

// Quantises layer by layer. Each is fitted to what the layers before it really put out, by the bit-exact
// kernels, so it makes up for their errors. docs/import.md has the method.
Quantised quantise(FloatNetwork trained, std::span<const Picture> pictures, const Progress& progress);

}  // namespace hydrate
