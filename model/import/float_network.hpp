// A trained network before quantisation.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/import/matrix.hpp"
#include "model/import/model_config.hpp"
#include "model/media/picture.hpp"
#include "model/network/network.hpp"

namespace hydrate {

struct Affine {
  Matrix weights;  // a row per output, ordered as in Layer::weights
  std::vector<float> bias;
};

struct FloatNetwork {
  Network outline;
  InputFormat input;
  std::vector<Affine> layers;  // one per layer of the outline, with batch norm folded in; empty for a pool
  Affine classifier;           // the checkpoint's own; empty where it has none
};

// Copies the input values under one output pixel's window, in the order of the weights.
template <typename Value>
void gather_window(const Geometry& geometry, const Value* input, int pixel, float padding, float* out) {
  const Shape& in = geometry.input;
  const Window& window = geometry.window;
  const int top = pixel / geometry.output.width * window.stride_y - window.pad_top;
  const int left = pixel % geometry.output.width * window.stride_x - window.pad_left;
  for (int y = top; y < top + window.height; ++y) {
    for (int x = left; x < left + window.width; ++x, out += in.channels) {
      if (y < 0 || y >= in.height || x < 0 || x >= in.width) {
        std::fill_n(out, in.channels, padding);
      } else {
        std::copy_n(input + (std::int64_t{y} * in.width + x) * in.channels, in.channels, out);
      }
    }
  }
}

// Tensor 0, from the picture's centre.
std::vector<float> float_frame(const FloatNetwork& network, const Picture& picture);

// A layer's output before its ReLU. `residual` is empty where the layer has none.
std::vector<float> float_layer(const FloatNetwork& network, int index, std::span<const float> input,
                               std::span<const float> residual);

// Every tensor, by TensorId.
std::vector<std::vector<float>> float_tensors(const FloatNetwork& network, const Picture& picture);

std::vector<float> float_features(const FloatNetwork& network, const Picture& picture);

}  // namespace hydrate
