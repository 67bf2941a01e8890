// The arithmetic of model/kernels, in ONNX's operators. A tensor is bytes of [frame][row][column][channel].
#pragma once

#include <span>

#include "model/network/network.hpp"
#include "model/onnx/onnx_writer_graph.hpp"

namespace hydrate::onnx_writer {

inline Integers batch_of(const Network& network, const Shape& shape) {
  return {network.window, shape.height, shape.width, shape.channels};
}

// Tensor 0, from RGB pixels.
Value write_frame(const Network& network, const Value& pixels);

// `tensors` is by TensorId.
Value write_layer(const Network& network, const Layer& layer, std::span<const Value> tensors);

// From [step][input] to [step][hidden unit].
Value write_lstm(const LstmLayer& layer, const Value& inputs, bool reversed);

// From [step][feature] to truth values of [step][dimension].
Value write_encoder(const Classifier& classifier, const Value& features, std::int64_t count);

// From those to each class's distance, summed over the steps, in 32 bits.
Value write_distances(const Classifier& classifier, const Value& encoded);

}  // namespace hydrate::onnx_writer
