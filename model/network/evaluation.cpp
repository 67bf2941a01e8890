#include "model/network/evaluation.hpp"

#include <algorithm>

#include "model/kernels/contract.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/kernels/pooling.hpp"
#include "model/network/reference.hpp"

namespace hydrate {

Bytes frame_of(const Network& network, const Picture& picture) {
  const Region region = centre_region(network, picture.width, picture.height);
  Bytes frame(network.frame.shape.elements());
  crop_and_normalise(picture.rgb, picture.width, region, network.colours, frame);
  return frame;
}

Bytes evaluate(const Network& network, const Layer& layer, std::span<const Bytes> tensors,
               std::optional<Convolution>& kernel) {
  const Geometry geometry = network.geometry(layer);
  const Bytes& input = tensors[layer.input];
  Bytes output(geometry.output.elements());
  switch (layer.kind) {
    case LayerKind::kConvolution:
      if (!kernel) kernel.emplace(geometry, layer.weights);
      kernel->run(input, layer.scales, network.output_stage(layer),
                  layer.residual ? ByteView(tensors[*layer.residual]) : ByteView(), output);
      break;
    case LayerKind::kMaxPool:
      max_pool(geometry, input, output);
      break;
    case LayerKind::kAveragePool:
      average_pool(geometry, layer.scales.at(0), network.output_stage(layer), input, output);
      break;
  }
  return output;
}

void drop_dead_tensors(const Network& network, int layer_index, std::span<Bytes> tensors) {
  for (TensorId id = 0; id <= layer_index; ++id) {
    const auto reads = [id](const Layer& layer) { return layer.input == id || layer.residual == id; };
    if (!tensors[id].empty() &&
        std::none_of(network.layers.begin() + layer_index + 1, network.layers.end(), reads)) {
      tensors[id] = Bytes();
    }
  }
}

Convolution lstm_kernel(const LstmLayer& layer) {
  return {{.input = {1, 1, layer.inputs + layer.hidden}, .output = {1, 1, kGates * layer.hidden}},
          layer.weights};
}

std::vector<Bytes> evaluate(const LstmLayer& layer, const Convolution& kernel,
                            std::span<const Bytes> inputs) {
  const SigmoidTable& table = sigmoid_table();
  Bytes operand(layer.inputs + layer.hidden, kHiddenZeroPoint);
  const ByteSpan hidden = ByteSpan(operand).last(layer.hidden);
  Bytes gates(kGates * hidden.size());
  std::vector<std::int16_t> cells(hidden.size());
  std::vector<Bytes> outputs;
  for (const Bytes& input : inputs) {
    expect_size("LSTM layer's input", input.size(), layer.inputs);
    std::copy(input.begin(), input.end(), operand.begin());
    kernel.run(operand, layer.scales, kGateStage, {}, gates);
    for (std::size_t j = 0; j < hidden.size(); ++j)
      hidden[j] = lstm_cell(&gates[kGates * j], cells[j], table);
    outputs.emplace_back(hidden.begin(), hidden.end());
  }
  return outputs;
}

Bytes encode(const Classifier& classifier, ByteView hidden) {
  Bytes encoded(classifier.dimensions / 8);
  encode_features(hidden, classifier.positions, classifier.levels, encoded);
  return encoded;
}

}  // namespace hydrate
