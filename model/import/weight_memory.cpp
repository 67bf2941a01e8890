#include "model/import/weight_memory.hpp"

namespace hydrate {

WeightMemory weight_memory(std::span<const Layer> layers, std::span<const LayerReport> reports) {
  WeightMemory memory;
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = layers[index];
    const std::int64_t weights = std::ssize(layer.weights) + std::ssize(layer.cell.weights);
    if (weights == 0) continue;
    const std::int64_t outputs = std::ssize(layer.scales) + std::ssize(layer.cell.scales);
    memory.weights += weights;
    memory.pruned_weights += reports[index].pruned ? weights : 0;
    memory.bytes +=
        ceil_div(weights * (reports[index].pruned ? 3 : 4), 8) + outputs * std::int64_t{sizeof(ChannelScale)};
    memory.float_bytes += (weights + outputs) * std::int64_t{sizeof(float)};
  }
  return memory;
}

}  // namespace hydrate
