// A network as the operators leave it: a layer for each step, and weights that are not yet read.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/import/float_network.hpp"

namespace hydrate::onnx_import {

// Sets or changes a layer's values, which start as zeros of the right sizes.
using Fill = std::function<void(FloatLayer&)>;

struct Recipe {
  std::vector<Fill> fills;
  std::function<float(float)> activation;
  bool only_scales = false;  // a weight for each channel, which starts as 1; its fills suit any convolution
};

struct Draft {
  Network outline;  // a layer with a window always has an input view, since fusing changes tensors' shapes
  std::vector<Recipe> recipes;    // for each layer
  std::vector<TensorId> outputs;  // in the file's order
  std::string absence;            // why there are no weights
};

// Merges scalings, sums and activations into the layers before them, and drops the layers that no output
// needs. An output's layer comes last: the first output's, if no other layer reads it.
void fuse(Draft& draft);

}  // namespace hydrate::onnx_import
