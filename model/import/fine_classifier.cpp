#include "model/import/fine_classifier.hpp"

#include <algorithm>

#include "model/import/rounding.hpp"
#include "model/network/validate.hpp"

namespace hydrate {

bool ends_in_classifier(const Network& network) {
  const Layer& last = network.layers.back();
  return last.kind == LayerKind::kConvolution && last.output.shape.pixels() == 1 && last.input > 0 &&
         last.input == network.last_tensor() - 1 && !last.residual;
}

bool split_classifier(FloatNetwork& network) {
  Network& outline = network.outline;
  Matrix& weights = network.layers.back().weights;
  if (!ends_in_classifier(outline) || 10 * std::ssize(weights.values) > count_weights(outline) ||
      are_powers_of_two(weights))
    return false;

  FloatLayer rest{{weights, Floats(weights.rows)}};
  for (int out = 0; out < weights.rows; ++out) {
    const float unit = unit_of_largest(weights.row(out));
    for (int i = 0; i < weights.columns && unit > 0; ++i) {
      weights[out][i] = unit * nearest_weight(weights[out][i] / unit);
      rest.weights[out][i] -= weights[out][i];
    }
  }
  network.layers.insert(network.layers.end() - 1, std::move(rest));

  Layer fine = outline.layers.back();
  fine.relu = false;
  fine.table.reset();
  while (std::ranges::count(outline.layers, fine.name, &Layer::name) > 0) fine.name += ".fine";
  outline.layers.back().residual = outline.last_tensor();
  outline.layers.insert(outline.layers.end() - 1, std::move(fine));
  return true;
}

}  // namespace hydrate
