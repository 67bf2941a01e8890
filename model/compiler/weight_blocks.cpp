#include "model/compiler/weight_blocks.hpp"

#include "model/base/error.hpp"

namespace hydrate {

Bytes WeightBlock::pack(const Builder& builder, const Layer& layer, const WindowNest& nest,
                        const ParameterLayout& layout, const Tiles& tiles) const {
  std::vector<std::int8_t> weights = nest.weights(layer.weights, outputs, piece);
  if (nest.passes > 1) layout.keep_half_of_lanes(weights, pass);
  std::vector scales(layer.scales.begin() + outputs.first, layer.scales.begin() + outputs.end());
  for (ChannelScale& scale : scales) scale.bias = has_bias ? scale.bias : 0;
  try {
    return layout.pack(tiles, weights, scales);
  } catch (const InputError& error) {
    refuse("network '{}', {}: {}", builder.network.name, layer.name, error.what());
  }
}

}  // namespace hydrate
