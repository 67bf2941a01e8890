#include "model/compiler/placement.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "model/network/graph.hpp"

namespace hydrate {
namespace {

// The cheapest way to reach one set of live tensors on chip.
struct Path {
  Cycle cycles = 0;
  int last_choice = -1;
};

struct Choice {
  int before = -1;
  bool output_on_chip = false;
  Spills spills;
};

// Bounds the time for graphs with many tensors alive at once.
constexpr std::size_t kMostPaths = 64;

using Paths = std::map<std::vector<TensorId>, Path>;
using Tilings = std::array<std::optional<Tiling>, 8>;

int index_of(const Spills& spills) { return spills.input + 2 * spills.residual + 4 * spills.output; }

std::vector<bool> may_stay_on_chip(const Network& network, const Design& design) {
  std::vector<bool> may{false};
  for (const Layer& layer : network.layers) {
    may.push_back(runs_on_nnpe(layer) && layer.output.shape.elements() * design.activation_bytes() <=
                                             std::int64_t{design.nnpe.buffer_kib} * 1024);
    if (layer.kind == LayerKind::kLstm) may[layer.input] = false;
  }
  for (const TensorId id : outputs_of(network)) may[id] = false;
  return may;
}

// The path with nothing on chip always stays, since every layer can follow it.
void drop_dearest(Paths& paths) {
  while (paths.size() > kMostPaths) {
    paths.erase(std::ranges::max_element(std::next(paths.begin()), paths.end(), {},
                                         [](const auto& path) { return path.second.cycles; }));
  }
}

// A layer's own tensors take a buffer each, wherever they live, so few others fit beside them, and the sets
// of live tensors on chip are few enough to try them all, layer by layer.
void choose_tensors_and_tilings(const Network& network, const Design& design,
                                const std::vector<int>& last_use, Placement& placement) {
  const int layers = static_cast<int>(network.layers.size());
  const std::vector<bool> may_stay = may_stay_on_chip(network, design);
  std::vector<Tilings> tilings(layers);
  std::vector<Choice> choices;
  Paths paths{{{}, {}}};
  for (int index = 0; index < layers; ++index) {
    const Layer& layer = network.layers[index];
    if (!runs_on_nnpe(layer)) continue;
    const Tiler tiler(design, network, layer);
    const std::vector<TensorId> inputs = inputs_of(layer);
    Paths next;
    for (const auto& [held, path] : paths) {
      const auto is_away = [&held = held](TensorId id) { return std::ranges::count(held, id) == 0; };
      Spills spills{std::ranges::any_of(inputs, is_away), layer.residual && is_away(*layer.residual)};
      if (std::ssize(held) + spills.input + spills.residual + 1 > kActivationBuffers) continue;
      for (const bool stays : {true, false}) {
        if (stays && !may_stay[index + 1]) continue;
        spills.output = !stays;
        std::optional<Tiling>& tiling = tilings[index][index_of(spills)];
        if (!tiling) tiling = tiler.best(spills);

        std::vector<TensorId> live = held;
        if (stays) live.push_back(index + 1);
        std::erase_if(live, [&](TensorId id) { return last_use[id] == index; });
        const Path longer{path.cycles + tiling->cycles, static_cast<int>(choices.size())};
        const auto [known, added] = next.emplace(std::move(live), longer);
        if (!added && known->second.cycles <= longer.cycles) continue;
        known->second = longer;
        choices.push_back({path.last_choice, stays, spills});
      }
    }
    paths = std::move(next);
    drop_dearest(paths);
  }

  const Path& best = paths.at({});
  placement.cycles = best.cycles;
  for (int index = layers - 1, choice = best.last_choice; index >= 0; --index) {
    if (!runs_on_nnpe(network.layers[index])) continue;
    placement.on_chip[index + 1] = choices[choice].output_on_chip;
    placement.layers[index].tiling = tilings[index][index_of(choices[choice].spills)].value_or(Tiling{});
    choice = choices[choice].before;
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
  for (int index = 0; index < std::ssize(network.layers); ++index) {
    const Layer& layer = network.layers[index];
    if (!runs_on_nnpe(layer)) continue;
    LayerPlan& plan = placement.layers[index];
    const std::vector<TensorId> inputs = inputs_of(layer);
    plan.input_buffer =
        buffer_of(std::ranges::min(inputs, {}, [&](TensorId id) -> bool { return placement.on_chip[id]; }));
    if (layer.residual) plan.residual_buffer = buffer_of(*layer.residual);
    plan.output_buffer = buffer_of(index + 1);
    if (placement.on_chip[index + 1]) placement.buffers[index + 1] = plan.output_buffer;
    for (auto& held : holds) {
      if (held && (!placement.on_chip[*held] || last_use[*held] == index)) held.reset();
    }
  }
}

}  // namespace

Placement place_tensors(const Network& network, const Design& design) {
  const std::vector<int> last_use = last_uses(network);
  const std::size_t layers = network.layers.size();
  Placement placement{std::vector<bool>(layers + 1), std::vector<std::optional<int>>(layers + 1),
                      std::vector<LayerPlan>(layers)};
  choose_tensors_and_tilings(network, design, last_use, placement);
  assign_buffers(network, last_use, placement);
  return placement;
}

}  // namespace hydrate
