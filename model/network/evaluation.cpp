#include "model/network/evaluation.hpp"

#include <algorithm>

#include "model/kernels/contract.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/kernels/pooling.hpp"
#include "model/kernels/window_taps.hpp"
#include "model/network/graph.hpp"
#include "model/network/moves.hpp"
#include "model/network/reference.hpp"

namespace hydrate {
namespace {

// With an element for each of the output's.
ByteView whole_residual(const Layer& layer, std::span<const Bytes> tensors, Bytes& repeated) {
  if (!layer.residual) return {};
  const Bytes& residual = tensors[*layer.residual];
  if (std::ssize(residual) == layer.output.shape.elements()) return residual;
  for (std::int64_t pixel = 0; pixel < layer.output.shape.pixels(); ++pixel)
    repeated.insert(repeated.end(), residual.begin(), residual.end());
  return repeated;
}

void scale_outputs(const Network& network, const Layer& layer, std::span<const Bytes> tensors,
                   std::optional<Convolution>& kernel, ByteSpan output) {
  const Geometry geometry = network.geometry(layer);
  const OutputStage stage = network.output_stage(layer);
  Bytes repeated;
  const ByteView residual = whole_residual(layer, tensors, repeated);
  if (layer.kind == LayerKind::kConvolution) {
    if (!kernel) kernel.emplace(geometry, layer.weights);
    return kernel->run(tensors[layer.input], layer.scales, stage, residual, output);
  }
  const std::vector<std::int32_t> sums = sums_of(network, layer, tensors, kernel);
  for (std::int64_t pixel = 0, index = 0; pixel < geometry.output.pixels(); ++pixel) {
    const ChannelScale scale = layer.scales.at(layer.counts_padding ? 0 : taps_inside(geometry, pixel) - 1);
    for (int c = 0; c < geometry.output.channels; ++c, ++index)
      output[index] = requantise(sums[index], scale, stage, residual.empty() ? 0 : residual[index]);
  }
}

void run_steps(const Layer& layer, ByteView input, const Convolution& kernel, ByteSpan output) {
  const Shape& out = layer.output.shape;
  std::vector<Bytes> inputs;
  for (int step = 0; step < out.height; ++step) {
    const ByteView row =
        input.subspan(row_of_step(layer, step) * (input.size() / out.height), layer.cell.inputs);
    inputs.emplace_back(row.begin(), row.end());
  }
  for (int step = 0; const Bytes& hidden : evaluate(layer.cell, kernel, inputs))
    std::ranges::copy(hidden, &output[std::int64_t{row_of_step(layer, step++)} * out.channels]);
}

}  // namespace

Bytes frame_of(const Network& network, const Picture& picture) {
  const Region region = centre_region(network, picture.width, picture.height);
  const bool grey = network.frame.shape.channels == 1;
  Bytes frame(3 * network.frame.shape.pixels());
  crop_and_normalise(picture.rgb, picture.width, region,
                     grey ? std::array<ColourScale, 3>{} : network.colours, frame);
  if (!grey) return frame;
  for (std::int64_t pixel = 0; pixel < network.frame.shape.pixels(); ++pixel)
    frame[pixel] = normalise(grey_of(&frame[3 * pixel]), network.colours[0]);
  frame.resize(network.frame.shape.pixels());
  return frame;
}

std::vector<std::int32_t> sums_of(const Network& network, const Layer& layer, std::span<const Bytes> tensors,
                                  std::optional<Convolution>& kernel) {
  const Geometry geometry = network.geometry(layer);
  const Bytes& input = tensors[layer.input];
  std::vector<std::int32_t> sums(geometry.output.elements());
  if (layer.kind == LayerKind::kConvolution) {
    if (!kernel) kernel.emplace(geometry, layer.weights);
    kernel->accumulate(input, sums);
  } else if (layer.kind == LayerKind::kAveragePool) {
    sum_pool(geometry, input, sums);
  } else {
    Bytes repeated;
    const ByteView factors = whole_residual(layer, tensors, repeated);
    const int factor_zero = network.output_stage(layer).residual_zero_point;
    for (std::size_t index = 0; index < sums.size(); ++index)
      sums[index] = (input[index] - geometry.pad_value) * (factors[index] - factor_zero);
  }
  return sums;
}

Bytes evaluate(const Network& network, const Layer& layer, std::span<const Bytes> tensors,
               std::optional<Convolution>& kernel) {
  if (layer.kind == LayerKind::kConstant) return layer.values;
  const Bytes& input = tensors[layer.input];
  Bytes output(layer.output.shape.elements());
  if (layer.has_output_stage()) {
    scale_outputs(network, layer, tensors, kernel, output);
  } else if (layer.kind == LayerKind::kMaxPool) {
    max_pool(network.geometry(layer), input, output);
  } else if (layer.kind == LayerKind::kGather) {
    gather(layer.sources, input.data(), network.tensor(layer.input).zero_point, output.data());
  } else if (layer.kind == LayerKind::kConcat) {
    concatenate(layer, tensors, output.data());
  } else {
    if (!kernel) kernel = lstm_kernel(layer.cell);
    run_steps(layer, input, *kernel, output);
  }
  if (layer.table) {
    for (std::uint8_t& value : output) value = layer.table->entries[value];
  }
  return output;
}

void drop_dead_tensors(const Network& network, int layer_index, std::span<Bytes> tensors) {
  const std::vector<int> last = last_uses(network);
  for (TensorId id = 0; id <= layer_index; ++id) {
    if (last[id] <= layer_index) tensors[id] = Bytes();
  }
}

Convolution lstm_kernel(const LstmLayer& layer, int sequences) {
  return {
      {.input = {1, sequences, layer.inputs + layer.hidden}, .output = {1, sequences, kGates * layer.hidden}},
      layer.weights};
}

std::vector<Bytes> evaluate(const LstmLayer& layer, const Convolution& kernel,
                            std::span<const Bytes> inputs) {
  const SigmoidTable& table = sigmoid_table();
  const std::int64_t sequences = inputs.empty() ? 0 : ceil_div(std::ssize(inputs[0]), layer.inputs);
  Bytes hidden(sequences * layer.hidden, kHiddenZeroPoint);
  Bytes operands(sequences * (layer.inputs + layer.hidden));
  Bytes gates(kGates * hidden.size());
  std::vector<std::int16_t> cells(hidden.size());
  std::vector<Bytes> outputs;
  for (const Bytes& input : inputs) {
    expect_size("LSTM layer's input", input.size(), sequences * layer.inputs);
    auto operand = operands.begin();
    for (std::int64_t sequence = 0; sequence < sequences; ++sequence) {
      operand = std::copy_n(&input[sequence * layer.inputs], layer.inputs, operand);
      operand = std::copy_n(&hidden[sequence * layer.hidden], layer.hidden, operand);
    }
    kernel.run(operands, layer.scales, kGateStage, {}, gates);
    for (std::size_t j = 0; j < hidden.size(); ++j)
      hidden[j] = lstm_cell(&gates[kGates * j], cells[j], table);
    outputs.push_back(hidden);
  }
  return outputs;
}

Bytes encode(const Classifier& classifier, ByteView hidden) {
  Bytes encoded(classifier.dimensions / 8);
  encode_features(hidden, classifier.positions, classifier.levels, encoded);
  return encoded;
}

}  // namespace hydrate
