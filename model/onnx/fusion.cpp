#include <algorithm>
#include <utility>

#include "model/network/graph.hpp"
#include "model/onnx/dims.hpp"
#include "model/onnx/draft.hpp"

namespace hydrate::onnx_import {
namespace {

void rename_inputs(Layer& layer, const std::vector<TensorId>& names) {
  layer.input = names[layer.input];
  if (layer.residual) layer.residual = names[*layer.residual];
  for (TensorId& id : layer.further_inputs) id = names[id];
}

// For each tensor, how often it is an output or is read on the way to one.
std::vector<int> count_uses(const Draft& draft) {
  std::vector<int> uses(draft.outline.layers.size() + 1);
  for (const TensorId id : draft.outputs) ++uses[id];
  for (TensorId id = draft.outline.last_tensor(); id > 0; --id) {
    if (uses[id] == 0) continue;
    for (const TensorId read : tensors_read(draft.outline.layers[id - 1])) ++uses[read];
  }
  return uses;
}

class Fuser {
 public:
  explicit Fuser(Draft& draft)
      : draft_(draft), uses_(count_uses(draft)), names_(progression(std::ssize(uses_))) {}

  void run() {
    for (TensorId id = 1; id <= draft_.outline.last_tensor(); ++id) {
      if (uses_[id] == 0) continue;
      rename_inputs(layer(id), names_);
      if (recipe(id).only_scales) fuse_scaling(id);
      if (is_only_a_stage(layer(id))) fuse_stage(id);
    }
    for (TensorId& id : draft_.outputs) id = names_[id];
  }

 private:
  Layer& layer(TensorId id) { return draft_.outline.layers[id - 1]; }
  Recipe& recipe(TensorId id) { return draft_.recipes[id - 1]; }

  static bool is_only_a_stage(const Layer& layer) {
    return layer.kind == LayerKind::kAveragePool && layer.window == Window{} &&
           layer.input_view == layer.output.shape;
  }

  bool is_open(TensorId id) {
    return id > 0 && uses_[id] == 1 && layer(id).has_output_stage() && !layer(id).table;
  }

  bool is_linear(TensorId id) { return is_open(id) && !layer(id).relu && !layer(id).residual; }

  void replace(TensorId id, TensorId by) {
    names_[id] = by;
    uses_[by] = uses_[id];
  }

  void fuse_scaling(TensorId id) {
    const TensorId before = layer(id).input;
    if (!is_linear(before) || layer(before).kind != LayerKind::kConvolution) return;
    if (layer(before).output.shape.channels != layer(id).output.shape.channels) return;
    for (Fill& fill : recipe(id).fills) recipe(before).fills.push_back(std::move(fill));
    replace(id, before);
  }

  void fuse_stage(TensorId id) {
    const Layer& stage = layer(id);
    if (!stage.residual) {
      if (is_open(stage.input)) merge_stage(id, stage.input);
      return;
    }
    TensorId term = stage.input, other = *stage.residual;
    const auto can_add = [&] { return is_linear(term) && layer(term).input != other; };
    if (stage.broadcasts(draft_.outline.tensor(other).shape)) {
      if (!can_add() || layer(term).output.shape.channels != stage.output.shape.channels) return;
    } else {
      if (term < other) std::swap(term, other);  // the later layer can stay where it is
      if (!can_add()) std::swap(term, other);
      if (!can_add()) return;
    }
    layer(term).residual = other;
    merge_stage(id, term);
    if (other < term) return;
    layer(id) = layer(term);
    recipe(id) = std::move(recipe(term));
    names_[id] = id;
  }

  void merge_stage(TensorId id, TensorId into) {
    layer(into).relu |= layer(id).relu;
    layer(into).table = layer(id).table;
    recipe(into).activation = recipe(id).activation;
    replace(id, into);
  }

  Draft& draft_;
  std::vector<int> uses_;
  std::vector<TensorId> names_;  // the tensor that now holds each one's values
};

void keep_used_layers(Draft& draft) {
  const std::vector<int> uses = count_uses(draft);
  std::vector<TensorId> order = progression(draft.outline.last_tensor(), 1);
  std::erase_if(order, [&](TensorId id) { return uses[id] == 0; });
  const TensorId main = draft.outputs.front();
  if (uses[main] == std::ranges::count(draft.outputs, main)) order = with_last(order, main);

  std::vector<Layer> layers = std::exchange(draft.outline.layers, {});
  std::vector<Recipe> recipes = std::exchange(draft.recipes, {});
  std::vector<TensorId> names(uses.size());
  for (const TensorId id : order) {
    rename_inputs(draft.outline.layers.emplace_back(std::move(layers[id - 1])), names);
    draft.recipes.push_back(std::move(recipes[id - 1]));
    names[id] = draft.outline.last_tensor();
  }
  for (TensorId& id : draft.outputs) id = names[id];
}

}  // namespace

void fuse(Draft& draft) {
  Fuser(draft).run();
  keep_used_layers(draft);
}

}  // namespace hydrate::onnx_import
