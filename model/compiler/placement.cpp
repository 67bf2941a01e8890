#include "model/compiler/placement.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace hydrate {
namespace {

// The last layer that reads each tensor, or else the one that writes it.
std::vector<int> last_uses(const Network& network) {
  std::vector<int> last(network.layers.size() + 1);
  for (int index = 0; const Layer& layer : network.layers) {
    last[layer.input] = last[index + 1] = index;
    if (layer.residual) last[*layer.residual] = index;
    ++index;
  }
  return last;
}

// A layer's own tensors take a buffer each, wherever they live. Of the other live ones, those needed
// last give way.
void evict_bystanders(const Network& network, const std::vector<int>& last_use, std::vector<bool>& on_chip) {
  std::vector<TensorId> live;
  for (int index = 0; const Layer& layer : network.layers) {
    std::erase_if(live, [&](TensorId id) { return last_use[id] < index || !on_chip[id]; });
    std::vector<TensorId> bystanders = live;
    std::erase_if(bystanders, [&](TensorId id) { return id == layer.input || id == layer.residual; });
    std::ranges::stable_sort(bystanders, {}, [&](TensorId id) { return last_use[id]; });
    const std::size_t spare = kActivationBuffers - (layer.residual ? 3 : 2);
    for (std::size_t place = spare; place < bystanders.size(); ++place) on_chip[bystanders[place]] = false;
    live.push_back(++index);
  }
}

}  // namespace

Placement place_tensors(const Network& network, std::int64_t buffer_elements) {
  const int layers = static_cast<int>(network.layers.size());
  const std::vector<int> last_use = last_uses(network);
  Placement placement{std::vector<bool>(layers + 1)};
  for (TensorId id = 1; id < layers; ++id) {
    placement.on_chip[id] = network.tensor(id).shape.elements() <= buffer_elements;
  }
  evict_bystanders(network, last_use, placement.on_chip);

  std::array<std::optional<TensorId>, kActivationBuffers> holds;
  const auto buffer_of = [&](TensorId id) {
    auto found = std::ranges::find(holds, std::optional(id));
    if (found == holds.end()) found = std::ranges::find(holds, std::optional<TensorId>());
    *found = id;
    return static_cast<int>(found - holds.begin());
  };
  for (int index = 0; index < layers; ++index) {
    const Layer& layer = network.layers[index];
    placement.buffers.push_back(
        {buffer_of(layer.input), layer.residual ? buffer_of(*layer.residual) : 0, buffer_of(index + 1)});
    for (auto& held : holds) {
      if (held && (!placement.on_chip[*held] || last_use[*held] == index)) held.reset();
    }
  }
  return placement;
}

}  // namespace hydrate
