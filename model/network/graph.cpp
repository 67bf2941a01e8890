#include "model/network/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace hydrate {

std::vector<TensorId> inputs_of(const Layer& layer) {
  if (layer.kind == LayerKind::kConstant) return {};
  std::vector<TensorId> inputs{layer.input};
  inputs.insert(inputs.end(), layer.further_inputs.begin(), layer.further_inputs.end());
  return inputs;
}

std::vector<TensorId> tensors_read(const Layer& layer) {
  std::vector<TensorId> read = inputs_of(layer);
  if (layer.residual) read.push_back(*layer.residual);
  return read;
}

std::vector<TensorId> outputs_of(const Network& network) {
  std::vector<TensorId> outputs = network.further_outputs;
  outputs.push_back(network.last_tensor());
  return outputs;
}

std::vector<TensorId> unread_tensors(const Network& network) {
  std::vector<bool> is_read(network.layers.size() + 1);
  for (const Layer& layer : network.layers) {
    for (const TensorId id : tensors_read(layer)) is_read[id] = true;
  }
  std::vector<TensorId> unread;
  for (TensorId id = 1; id < network.last_tensor(); ++id) {
    if (!is_read[id]) unread.push_back(id);
  }
  return unread;
}

std::vector<int> last_uses(const Network& network) {
  std::vector<int> last(network.layers.size() + 1);
  for (int index = 0; const Layer& layer : network.layers) {
    for (const TensorId id : tensors_read(layer)) last[id] = index;
    last[index + 1] = index;
    ++index;
  }
  for (const TensorId id : outputs_of(network)) last[id] = network.last_tensor();
  return last;
}

std::vector<TensorId> range_owners(const Network& network) {
  std::vector<TensorId> owners(network.layers.size() + 1);
  std::iota(owners.begin(), owners.end(), 0);
  const auto owner_of = [&](TensorId id) {
    while (owners[id] != id) id = owners[id] = owners[owners[id]];
    return id;
  };
  for (TensorId output = 1; output <= network.last_tensor(); ++output) {
    if (!network.layers[output - 1].keeps_range()) continue;
    for (const TensorId input : inputs_of(network.layers[output - 1])) {
      const auto [first, later] = std::minmax({owner_of(input), owner_of(output)});
      owners[later] = first;
    }
  }
  for (TensorId& owner : owners) owner = owners[owner];
  return owners;
}

std::int64_t weight_count(const Network& network, const Layer& layer) {
  if (layer.kind != LayerKind::kConvolution) return 0;
  return layer.output.shape.channels * network.geometry(layer).weights_per_output();
}

std::int64_t scale_count(const Layer& layer) {
  if (layer.kind == LayerKind::kConvolution) return layer.output.shape.channels;
  if (!layer.counts_padding) return std::int64_t{layer.window.height} * layer.window.width;
  return layer.has_output_stage() ? 1 : 0;
}

std::int64_t count_products(const Network& network) {
  std::int64_t count = 0;
  for (const Layer& layer : network.layers) {
    const LstmLayer& cell = layer.cell;
    const std::int64_t cell_weights = std::int64_t{kGates} * cell.hidden * (cell.inputs + cell.hidden);
    count += layer.output.shape.pixels() * (weight_count(network, layer) + cell_weights);
  }
  return count;
}

TensorId append_lstm(Network& network, const std::string& name, TensorId input, int steps, int inputs,
                     int hidden) {
  const auto length = static_cast<int>(network.tensor(input).shape.elements() / steps);
  Shape rows{steps, 1, length};
  if (length % kStepPitch != 0) {
    rows.channels = static_cast<int>(round_up(inputs, kStepPitch));
    Layer padded{
        .name = name + ".steps", .kind = LayerKind::kGather, .input = input, .output = network.tensor(input)};
    padded.output.shape = rows;
    padded.sources.columns = {0};
    for (int step = 0; step < steps; ++step) padded.sources.rows.push_back(step * length);
    for (int c = 0; c < rows.channels; ++c)
      padded.sources.channels.push_back(c < inputs ? c : Sources::kPadding);
    network.layers.push_back(std::move(padded));
    input = network.last_tensor();
  }
  const Shape output{steps, 1, static_cast<int>(round_up(hidden, kStepPitch))};
  network.layers.push_back({.name = name,
                            .kind = LayerKind::kLstm,
                            .input = input,
                            .output = {output, static_cast<float>(kHiddenStep), kHiddenZeroPoint},
                            .input_view = rows,
                            .cell = {inputs, hidden}});
  return network.last_tensor();
}

void cut_dimensions(Network& network, int dimensions) {
  Classifier& hd = network.classifier;
  if (hd.dimensions <= dimensions) return;
  for (Bytes* table : {&hd.positions, &hd.levels, &hd.exemplars}) {
    Bytes shorter;
    for (auto vector = table->begin(); vector != table->end(); vector += hd.dimensions / 8)
      shorter.insert(shorter.end(), vector, vector + dimensions / 8);
    *table = std::move(shorter);
  }
  network.notes.push_back(
      fmt::format("The network's hypervectors are cut to the first {} of their {} dimensions, which is the "
                  "design's hd.dimensions.",
                  dimensions, hd.dimensions));
  hd.dimensions = dimensions;
}

Network cnn_alone(Network pipeline) {
  std::ranges::move(std::exchange(pipeline.own_classifier, {}), std::back_inserter(pipeline.layers));
  pipeline.lstm.clear();
  pipeline.window = pipeline.spacing = 1;
  pipeline.classifier = {};
  return pipeline;
}

}  // namespace hydrate
