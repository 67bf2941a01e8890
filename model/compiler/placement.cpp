#include "model/compiler/placement.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "model/compiler/bands.hpp"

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

// The cheapest way to reach one set of live tensors on chip.
struct Path {
  Cycle cycles = 0;
  int last_choice = -1;
};

struct Choice {
  int before = -1;
  bool output_on_chip = false;
  int band_rows = 0;
};

// A layer's own tensors take a buffer each, wherever they live, so few others fit beside them, and the sets
// of live tensors on chip are few enough to try them all, layer by layer.
void choose_tensors_and_bands(const Network& network, const Design& design, const std::vector<int>& last_use,
                              Placement& placement) {
  const int layers = static_cast<int>(network.layers.size());
  std::vector<Choice> choices;
  std::map<std::vector<TensorId>, Path> paths{{{}, {}}};
  for (int index = 0; index < layers; ++index) {
    const Layer& layer = network.layers[index];
    const LayerBands bands(design, network, layer);
    const bool may_stay = index + 1 < layers && layer.output.shape.elements() * design.activation_bytes() <=
                                                    std::int64_t{design.nnpe.buffer_kib} * 1024;
    std::array<Banding, 8> bandings{};  // by the spills' bits
    decltype(paths) next;
    for (const auto& [held, path] : paths) {
      const bool has_input = std::ranges::count(held, layer.input) > 0;
      const bool has_residual = std::ranges::count(held, layer.residual) > 0;
      if (std::ssize(held) - has_input - has_residual > kActivationBuffers - (layer.residual ? 3 : 2))
        continue;
      for (const bool stays : {true, false}) {
        if (stays && !may_stay) continue;
        const Spills spills{!has_input, layer.residual && !has_residual, !stays};
        Banding& banding = bandings[spills.input + 2 * spills.residual + 4 * spills.output];
        if (banding.rows == 0) banding = bands.best(spills);

        std::vector<TensorId> live = held;
        if (stays) live.push_back(index + 1);
        std::erase_if(live, [&](TensorId id) { return last_use[id] == index; });
        const Path longer{path.cycles + banding.transfer_cycles, static_cast<int>(choices.size())};
        const auto [known, added] = next.emplace(std::move(live), longer);
        if (!added && known->second.cycles <= longer.cycles) continue;
        known->second = longer;
        choices.push_back({path.last_choice, stays, banding.rows});
      }
    }
    paths = std::move(next);
  }

  const Path& best = paths.at({});
  placement.transfer_cycles = best.cycles;
  for (int index = layers - 1, choice = best.last_choice; index >= 0;
       --index, choice = choices[choice].before) {
    placement.on_chip[index + 1] = choices[choice].output_on_chip;
    placement.layers[index].band_rows = choices[choice].band_rows;
  }
}

void assign_buffers(const Network& network, const std::vector<int>& last_use, Placement& placement) {
  std::array<std::optional<TensorId>, kActivationBuffers> holds;
  const auto buffer_of = [&](TensorId id) {
    auto found = std::ranges::find(holds, std::optional(id));
    if (found == holds.end()) found = std::ranges::find(holds, std::optional<TensorId>());
    *found = id;
    return static_cast<int>(found - holds.begin());
  };
  for (int index = 0; const Layer& layer : network.layers) {
    LayerPlan& plan = placement.layers[index];
    plan.input_buffer = buffer_of(layer.input);
    if (layer.residual) plan.residual_buffer = buffer_of(*layer.residual);
    plan.output_buffer = buffer_of(index + 1);
    for (auto& held : holds) {
      if (held && (!placement.on_chip[*held] || last_use[*held] == index)) held.reset();
    }
    ++index;
  }
}

}  // namespace

Placement place_tensors(const Network& network, const Design& design) {
  const std::vector<int> last_use = last_uses(network);
  Placement placement{std::vector<bool>(network.layers.size() + 1),
                      std::vector<LayerPlan>(network.layers.size())};
  choose_tensors_and_bands(network, design, last_use, placement);
  assign_buffers(network, last_use, placement);
  return placement;
}

}  // namespace hydrate
