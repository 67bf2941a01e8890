// A trained network before quantisation.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/import/matrix.hpp"
#include "model/import/model_config.hpp"
#include "model/network/sample.hpp"

namespace hydrate {

struct Affine {
  Matrix weights;  // a row per output, ordered as in Layer::weights
  std::vector<float> bias;
};

// The values of one layer of the outline. Its output is the activation of the ReLU of: a convolution's or an
// average's result plus the residual, or a product. Padding is zero, except that a max pool ignores it.
// The weights are a convolution's, with batch norm folded in, or an LSTM's, ordered as in LstmLayer.
struct FloatLayer : Affine {
  std::function<float(float)> activation;  // where the outline has a table
  std::vector<float> values;               // of a constant
};

struct FloatNetwork {
  Network outline;
  InputFormat input;
  std::vector<FloatLayer> layers;
};

// Tensor 0, from the picture's centre. A frame of one channel is its grey, by the first mean and spread.
Floats float_frame(const FloatNetwork& network, const Picture& picture);
Floats float_frame_of_sample(const FloatNetwork& network, const Sample& sample);

// A layer's output before its ReLU and its activation. `tensors` is by TensorId, and needs only those read.
Floats float_layer(const FloatNetwork& network, int index, std::span<const Floats> tensors);

// Applies those two.
void activate(const FloatNetwork& network, int index, std::span<float> values);
// The same for one value. The network must outlive it.
std::function<float(float)> activation_of(const FloatNetwork& network, int index);

// An LSTM layer's gates before their sigmoid or tanh, in a row for each step, and its output.
struct FloatSteps {
  Matrix gates;
  Floats output;
};
FloatSteps float_steps(const Layer& layer, const Affine& affine, const Floats& input);

// Every tensor, by TensorId.
std::vector<Floats> float_tensors(const FloatNetwork& network, Floats frame);

}  // namespace hydrate
