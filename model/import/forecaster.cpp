#include "model/import/forecaster.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/error.hpp"
#include "model/network/forecast.hpp"
#include "model/network/validate.hpp"

namespace hydrate {
namespace {

Floats with_biases(const Affine& affine) {
  Floats rows;
  for (int row = 0; row < affine.weights.rows; ++row) {
    rows.insert(rows.end(), affine.weights[row], affine.weights[row + 1]);
    rows.push_back(affine.bias[row]);
  }
  return rows;
}

// The layers that move values might do more than pad the rows and pick the last.
bool computes_alike(const FloatNetwork& source, const Network& network) {
  constexpr float kTolerance = 1e-4F;
  const Floats frame = seeded_series(network, 0);
  return std::ranges::equal(
      float_tensors(source, frame).back(), float_forecast(network, frame),
      [](float one, float other) { return std::abs(one - other) <= kTolerance * (1 + std::abs(one)); });
}

}  // namespace

Network as_forecaster(const FloatNetwork& source, bool has_weights) {
  const Network& outline = source.outline;
  const auto require = [&](bool holds) {
    if (!holds)
      refuse(
          "network '{}' does not suit fixed lanes, which take one LSTM layer, and a dense layer without an "
          "activation on its last state",
          outline.name);
  };
  std::vector<std::size_t> computing;
  for (std::size_t index = 0; index < outline.layers.size(); ++index) {
    if (outline.layers[index].kind != LayerKind::kGather) computing.push_back(index);
  }
  require(computing.size() == 2 && outline.further_outputs.empty());
  const Layer &lstm = outline.layers[computing[0]], &dense = outline.layers[computing[1]];
  const Shape frame{lstm.output.shape.height, 1, lstm.cell.inputs};
  require(lstm.kind == LayerKind::kLstm && !lstm.reversed &&
          frame.elements() == outline.frame.shape.elements() && dense.kind == LayerKind::kConvolution &&
          !dense.relu && !dense.table && !dense.residual && dense.output.shape.pixels() == 1 &&
          outline.geometry(dense).weights_per_output() == lstm.cell.hidden);

  Network network{.name = outline.name,
                  .origin = outline.origin,
                  .frame = {frame},
                  .window = 1,
                  .takes_pictures = false,
                  .host_nodes = outline.host_nodes,
                  .notes = outline.notes,
                  .forecaster = {lstm.cell.hidden, dense.output.shape.channels}};
  if (has_weights) {
    network.forecaster.gates = with_biases(source.layers[computing[0]]);
    network.forecaster.dense = with_biases(source.layers[computing[1]]);
  }
  validate(network);
  require(!has_weights || computes_alike(source, network));
  return network;
}

}  // namespace hydrate
