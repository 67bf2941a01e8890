#include "model/import/float_network.hpp"

#include <limits>

#include "model/network/reference.hpp"

namespace hydrate {
namespace {

constexpr int kPixelsAtOnce = 256;  // so that their windows stay in the cache

std::vector<float> convolve(const Geometry& geometry, const Affine& affine, std::span<const float> input) {
  Matrix output(static_cast<int>(geometry.output.pixels()), geometry.output.channels);
  Matrix windows(std::min(kPixelsAtOnce, output.rows), affine.weights.columns);
  for (int first = 0; first < output.rows; first += kPixelsAtOnce) {
    const int count = std::min(kPixelsAtOnce, output.rows - first);
    for (int i = 0; i < count; ++i) {
      gather_window(geometry, input.data(), first + i, 0, windows[i]);
      std::copy(affine.bias.begin(), affine.bias.end(), output[first + i]);
    }
    add_product(windows.part(0, 0, count, windows.columns), affine.weights.whole().transposed(), output,
                first);
  }
  return std::move(output.values);
}

template <typename Combine>
std::vector<float> pool(const Geometry& geometry, std::span<const float> input, float neutral,
                        Combine combine) {
  Matrix output(static_cast<int>(geometry.output.pixels()), geometry.output.channels);
  Matrix window(geometry.window.height * geometry.window.width, output.columns);
  for (int pixel = 0; pixel < output.rows; ++pixel) {
    gather_window(geometry, input.data(), pixel, neutral, window[0]);
    float* out = output[pixel];
    std::fill_n(out, output.columns, neutral);
    for (int tap = 0; tap < window.rows; ++tap)
      std::transform(out, out + output.columns, window[tap], out, combine);
  }
  return std::move(output.values);
}

}  // namespace

std::vector<float> float_frame(const FloatNetwork& network, const Picture& picture) {
  const Region region = centre_region(network.outline, picture.width, picture.height);
  std::vector<float> frame;
  frame.reserve(network.outline.frame.shape.elements());
  for (int y = region.top; y < region.top + region.height; ++y) {
    for (int x = region.left; x < region.left + region.width; ++x) {
      for (int c = 0; c < 3; ++c) {
        const double colour = picture.rgb[3 * (y * picture.width + x) + c] / 255.0;
        frame.push_back(static_cast<float>((colour - network.input.mean[c]) / network.input.spread[c]));
      }
    }
  }
  return frame;
}

std::vector<float> float_layer(const FloatNetwork& network, int index, std::span<const float> input,
                               std::span<const float> residual) {
  const Layer& layer = network.outline.layers[index];
  const Geometry geometry = network.outline.geometry(layer);
  if (layer.kind == LayerKind::kMaxPool) {
    return pool(geometry, input, std::numeric_limits<float>::lowest(),
                [](float a, float b) { return std::max(a, b); });
  }
  if (layer.kind == LayerKind::kAveragePool) {
    const float share = 1.0F / static_cast<float>(layer.window.height * layer.window.width);
    return pool(geometry, input, 0, [share](float sum, float value) { return sum + share * value; });
  }
  std::vector<float> output = convolve(geometry, network.layers[index], input);
  for (std::size_t i = 0; i < residual.size(); ++i) output[i] += residual[i];
  return output;
}

std::vector<std::vector<float>> float_tensors(const FloatNetwork& network, const Picture& picture) {
  std::vector<std::vector<float>> tensors{float_frame(network, picture)};
  for (const Layer& layer : network.outline.layers) {
    const auto residual = layer.residual ? std::span(tensors[*layer.residual]) : std::span<float>();
    auto output = float_layer(network, static_cast<int>(tensors.size()) - 1, tensors[layer.input], residual);
    if (layer.relu) {
      for (float& value : output) value = std::max(value, 0.0F);
    }
    tensors.push_back(std::move(output));
  }
  return tensors;
}

std::vector<float> float_features(const FloatNetwork& network, const Picture& picture) {
  return float_tensors(network, picture).back();
}

}  // namespace hydrate
