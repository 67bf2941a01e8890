// The layers that only move values, for bytes and for floats.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/network/graph.hpp"

namespace hydrate {

template <typename Value>
void gather(const Sources& sources, const Value* input, Value padding, Value* output) {
  for (const int row : sources.rows) {
    for (const int column : sources.columns) {
      for (const int channel : sources.channels) {
        *output++ =
            std::min({row, column, channel}) == Sources::kPadding ? padding : input[row + column + channel];
      }
    }
  }
}

template <typename Value>
void concatenate(const Layer& layer, std::span<const std::vector<Value>> tensors, Value* output) {
  const std::vector<TensorId> inputs = inputs_of(layer);
  const std::int64_t pixels = layer.output.shape.pixels();
  for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
    for (const TensorId id : inputs) {
      const std::int64_t share = std::ssize(tensors[id]) / pixels;
      output = std::copy_n(&tensors[id][pixel * share], share, output);
    }
  }
}

// The row of an LSTM layer's input and output that belongs to a step.
inline int row_of_step(const Layer& layer, int step) {
  return layer.reversed ? layer.output.shape.height - 1 - step : step;
}

}  // namespace hydrate
