#include "model/import/float_network.hpp"

#include <cmath>
#include <limits>

#include "model/import/windows.hpp"
#include "model/network/moves.hpp"
#include "model/network/reference.hpp"

namespace hydrate {
namespace {

constexpr int kPixelsAtOnce = 256;  // so that their windows stay in the cache

// A matrix product for each channel would be far slower.
Floats convolve_depthwise(const Geometry& geometry, const Affine& affine, const Floats& input) {
  Matrix output(static_cast<int>(geometry.output.pixels()), geometry.output.channels);
  const Matrix by_tap = transposed(affine.weights);
  for (int pixel = 0; pixel < output.rows; ++pixel) {
    float* out = output[pixel];
    std::ranges::copy(affine.bias, out);
    for_each_tap(geometry, pixel, [&](std::int64_t tap, std::int64_t offset) {
      if (offset < 0) return;
      for (int c = 0; c < output.columns; ++c) out[c] += by_tap[tap][c] * input[offset + c];
    });
  }
  return std::move(output.values);
}

Floats convolve(const Geometry& geometry, const Affine& affine, const Floats& input) {
  if (geometry.groups == geometry.input.channels && geometry.groups == geometry.output.channels)
    return convolve_depthwise(geometry, affine, input);
  Matrix output(static_cast<int>(geometry.output.pixels()), geometry.output.channels);
  Matrix windows(std::min(kPixelsAtOnce, output.rows), affine.weights.columns);
  const int outputs = output.columns / geometry.groups;
  for (int first = 0; first < output.rows; first += kPixelsAtOnce) {
    const int count = std::min(kPixelsAtOnce, output.rows - first);
    for (int i = 0; i < count; ++i) std::ranges::copy(affine.bias, output[first + i]);
    for (int group = 0; group < geometry.groups; ++group) {
      for (int i = 0; i < count; ++i) gather_window(geometry, input.data(), first + i, group, 0, windows[i]);
      add_product(windows.part(0, 0, count, windows.columns),
                  affine.weights.part(group * outputs, 0, outputs, windows.columns).transposed(), output,
                  first, group * outputs);
    }
  }
  return std::move(output.values);
}

template <typename Combine>
Floats pool(const Geometry& geometry, const Floats& input, float neutral, Combine combine) {
  Floats output(geometry.output.elements(), neutral);
  for (std::int64_t pixel = 0; pixel < geometry.output.pixels(); ++pixel) {
    float* out = &output[pixel * geometry.output.channels];
    for_each_tap(geometry, pixel, [&](std::int64_t /*tap*/, std::int64_t offset) {
      if (offset >= 0) std::transform(out, out + geometry.output.channels, &input[offset], out, combine);
    });
  }
  return output;
}

Floats average(const Geometry& geometry, bool counts_padding, const Floats& input) {
  Floats output = pool(geometry, input, 0, std::plus());
  const int channels = geometry.output.channels;
  for (std::int64_t pixel = 0; pixel < geometry.output.pixels(); ++pixel) {
    const int taps =
        counts_padding ? geometry.window.height * geometry.window.width : taps_inside(geometry, pixel);
    for (float& value : std::span(&output[pixel * channels], channels)) value /= static_cast<float>(taps);
  }
  return output;
}

float sigmoid(float value) { return 1 / (1 + std::exp(-value)); }

Floats before_residual(const FloatNetwork& network, int index, std::span<const Floats> tensors) {
  const Layer& layer = network.outline.layers[index];
  const Geometry geometry = network.outline.geometry(layer);
  const Floats& input = tensors[layer.input];
  switch (layer.kind) {
    case LayerKind::kConvolution:
      return convolve(geometry, network.layers[index], input);
    case LayerKind::kAveragePool:
      return average(geometry, layer.counts_padding, input);
    case LayerKind::kMultiply:
      return input;
    case LayerKind::kMaxPool:
      return pool(geometry, input, std::numeric_limits<float>::lowest(),
                  [](float a, float b) { return std::max(a, b); });
    case LayerKind::kLstm:
      return float_steps(layer, network.layers[index], input).output;
    case LayerKind::kConstant:
      return network.layers[index].values;
    case LayerKind::kGather:
    case LayerKind::kConcat:
      break;
  }
  Floats output(geometry.output.elements());
  if (layer.kind == LayerKind::kGather) gather(layer.sources, input.data(), 0.0F, output.data());
  if (layer.kind == LayerKind::kConcat) concatenate(layer, tensors, output.data());
  return output;
}

// The residual is repeated until it has the values' length.
template <typename Combine>
void combine_with(const Floats& residual, Floats& values, Combine combine) {
  for (auto part = values.begin(); part != values.end(); part += std::ssize(residual))
    std::transform(residual.begin(), residual.end(), part, part, combine);
}

}  // namespace

Floats float_frame(const FloatNetwork& network, const Picture& picture) {
  const Region region = centre_region(network.outline, picture.width, picture.height);
  const int channels = network.outline.frame.shape.channels;
  Floats frame;
  frame.reserve(network.outline.frame.shape.elements());
  for (std::int64_t y = region.top; y < region.top + region.height; ++y) {
    for (int x = region.left; x < region.left + region.width; ++x) {
      const std::uint8_t* rgb = &picture.rgb[3 * (y * picture.width + x)];
      for (int c = 0; c < channels; ++c) {
        const double colour = (channels == 1 ? grey_of(rgb) : rgb[c]) / 255.0;
        frame.push_back(static_cast<float>((colour - network.input.mean[c]) / network.input.spread[c]));
      }
    }
  }
  return frame;
}

FloatSteps float_steps(const Layer& layer, const Affine& affine, const Floats& input) {
  const int inputs = layer.cell.inputs, hidden = layer.cell.hidden, rows = kGates * hidden;
  Matrix output(layer.output.shape.height, layer.output.shape.channels);
  Matrix gates(output.rows, rows);
  for (int row = 0; row < gates.rows; ++row) std::ranges::copy(affine.bias, gates[row]);
  add_product({input.data(), output.rows, inputs, std::ssize(input) / output.rows},
              affine.weights.part(0, 0, rows, inputs).transposed(), gates);
  Floats cells(hidden);
  for (int step = 0; step < output.rows; ++step) {
    const int row = row_of_step(layer, step);
    if (step > 0) {
      add_product(output.part(row_of_step(layer, step - 1), 0, 1, hidden),
                  affine.weights.part(0, inputs, rows, hidden).transposed(), gates, row);
    }
    const float* gate = gates[row];
    for (int j = 0; j < hidden; ++j, gate += kGates) {
      cells[j] = sigmoid(gate[1]) * cells[j] + sigmoid(gate[0]) * std::tanh(gate[2]);
      output[row][j] = sigmoid(gate[3]) * std::tanh(cells[j]);
    }
  }
  return {std::move(gates), std::move(output.values)};
}

Floats float_frame_of_sample(const FloatNetwork& network, const Sample& sample) {
  if (const auto* picture = std::get_if<Picture>(&sample)) return float_frame(network, *picture);
  return scaled_input(network.outline, std::get<Floats>(sample));
}

Floats float_layer(const FloatNetwork& network, int index, std::span<const Floats> tensors) {
  const Layer& layer = network.outline.layers[index];
  Floats output = before_residual(network, index, tensors);
  if (!layer.residual) return output;
  if (layer.kind == LayerKind::kMultiply) {
    combine_with(tensors[*layer.residual], output, std::multiplies());
  } else {
    combine_with(tensors[*layer.residual], output, std::plus());
  }
  return output;
}

void activate(const FloatNetwork& network, int index, std::span<float> values) {
  if (network.outline.layers[index].relu) {
    for (float& value : values) value = std::max(value, 0.0F);
  }
  if (const auto& activation = network.layers[index].activation)
    std::ranges::transform(values, values.begin(), std::cref(activation));
}

std::function<float(float)> activation_of(const FloatNetwork& network, int index) {
  return [&network, index](float value) {
    activate(network, index, std::span(&value, 1));
    return value;
  };
}

std::vector<Floats> float_tensors(const FloatNetwork& network, Floats frame) {
  std::vector<Floats> tensors;
  tensors.push_back(std::move(frame));
  for (int index = 0; index < std::ssize(network.layers); ++index) {
    tensors.push_back(float_layer(network, index, tensors));
    activate(network, index, tensors.back());
  }
  return tensors;
}

}  // namespace hydrate
