#include "synthesis/gate_slices.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "model/compiler/kernel_rows.hpp"
#include "model/compiler/tiling.hpp"
#include "model/design/buffer_shape.hpp"

namespace hydrate {
namespace {

// Those of ResNet-50's last layers: a piece changes its weights no more often than they do.
constexpr int kLeastPixels = 49;

// The first `kept` values of each of the first `rows` rows.
template <typename Value>
std::vector<Value> cut(std::span<const Value> table, std::int64_t row_length, std::int64_t rows,
                       std::int64_t kept) {
  std::vector<Value> part;
  for (std::int64_t row = 0; row < rows; ++row) {
    const auto values = table.subspan(row * row_length, kept);
    part.insert(part.end(), values.begin(), values.end());
  }
  return part;
}

}  // namespace

LayerSlice slice_of(const Design& design, const Network& network, const Layer& layer) {
  const Geometry geometry = network.geometry(layer);
  const Window& window = layer.window;
  const bool convolves = layer.kind == LayerKind::kConvolution;
  LayerSlice slice{network.tensor(layer.input), layer};
  Shape& out = slice.layer.output.shape;

  out.height = std::min<int>(out.height, ceil_div(kLeastPixels, out.width));
  const auto rows_under = [&] { return std::int64_t{out.height - 1} * window.stride_y + window.height; };
  const auto fits = [&](const Shape& whole, std::int64_t rows) {
    return run_bytes(design, rows * whole.width * whole.channels, whole.elements()) <=
           std::int64_t{design.nnpe.buffer_kib} * 1024;
  };
  while (out.height > 1 && !(fits(geometry.input, rows_under()) && fits(geometry.output, out.height)))
    --out.height;
  slice.first_output_row = (geometry.output.height - out.height) / 2;
  const int top = slice.first_output_row * window.stride_y - window.pad_top;
  const Interval under = Interval{top, rows_under()}.within({0, geometry.input.height});
  slice.first_input_row = static_cast<int>(under.first);
  slice.input.shape.height = static_cast<int>(under.count);
  slice.layer.window.pad_top = slice.first_input_row - top;

  const std::int64_t group_steps = out.pixels() * (convolves ? KernelRows(design, geometry).steps()
                                                             : layer.window.height * layer.window.width);
  // A power of two, as in the whole layer, keeps the outputs and residuals as aligned as they are there.
  const int group = layer.kind == LayerKind::kMaxPool ? design.nnpe.pool_lanes : design.nnpe.units;
  int channels = group * static_cast<int>(std::bit_ceil<std::uint64_t>(kSliceSteps / group_steps));
  if (layer.residual && channels * design.activation_bytes() == BufferShape(design).word_bytes)
    channels *= 2;  // the residual's port shifts within two words
  out.channels = std::min(out.channels, channels);
  if (convolves) {
    slice.layer.weights.resize(out.channels * geometry.weights_per_output());
    slice.layer.scales.resize(out.channels);
  } else {
    slice.input.shape.channels = out.channels;
  }
  slice.layer.input = 0;
  slice.layer.residual.reset();
  return slice;
}

// The hidden values that are left out all have their zero point, so their products go into the bias.
LstmLayer slice_of(const LstmLayer& layer, int units) {
  const std::int64_t row_length = layer.inputs + layer.hidden;
  const int rows = kGates * units;
  LstmLayer slice{layer.inputs,
                  units,
                  cut<std::int8_t>(layer.weights, row_length, rows, layer.inputs + units),
                  {layer.scales.begin(), layer.scales.begin() + rows}};
  for (int row = 0; row < rows; ++row) {
    const auto end = layer.weights.begin() + (row + 1) * row_length;
    slice.scales[row].bias += kHiddenZeroPoint * std::accumulate(end - (layer.hidden - units), end, 0);
  }
  return slice;
}

Classifier slice_of(const Classifier& classifier, int dimensions) {
  const int bytes = classifier.dimensions / 8;
  const auto shorter = [&](ByteView table) {
    return cut(table, bytes, std::ssize(table) / bytes, dimensions / 8);
  };
  return {dimensions, classifier.classes, shorter(classifier.positions), shorter(classifier.levels),
          shorter(classifier.exemplars)};
}

Bytes part_of(ByteView tensor, const Shape& whole, int first_row, const Shape& part) {
  return cut(tensor.subspan(std::int64_t{first_row} * whole.width * whole.channels), whole.channels,
             part.pixels(), part.channels);
}

}  // namespace hydrate
