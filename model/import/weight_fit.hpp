// Finds the power-of-two weights of a convolution or an LSTM, and each output's scale.
#pragma once

#include <cstdint>
#include <vector>

#include "model/import/float_network.hpp"
#include "model/import/moments.hpp"

namespace hydrate {

enum class WeightMethod { kNone, kUnchanged, kFitted, kRounded };

// An output's real value is gain x raw sum + offset.
struct Line {
  double gain = 0;
  double offset = 0;
};

struct FittedWeights {
  WeightMethod method = WeightMethod::kNone;
  std::vector<std::int8_t> weights;
  std::vector<Line> lines;  // by output
};

struct FitOptions {
  bool prune = false;
  bool refit = true;  // otherwise, or for very many inputs, the trained weights are only rounded
};

// `trained` takes the inputs' raw bytes to the outputs' real values.
FittedWeights fit_weights(const Examples& examples, const Affine& trained, const FitOptions& options);

}  // namespace hydrate
