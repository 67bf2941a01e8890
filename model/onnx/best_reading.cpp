#include "model/onnx/best_reading.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "model/base/error.hpp"

namespace hydrate::onnx_import {
namespace {

std::int64_t gathered_elements(const Translation& translation) {
  std::int64_t count = 0;
  for (const Layer& layer : translation.draft.outline.layers)
    count += layer.kind == LayerKind::kGather ? layer.output.shape.elements() : 0;
  return count;
}

// An LSTM of one step shows that what was taken for a batch were the steps.
bool has_lone_step(const Translation& translation) {
  return std::ranges::any_of(translation.draft.outline.layers, [](const Layer& layer) {
    return layer.kind == LayerKind::kLstm && layer.output.shape.height == 1;
  });
}

Translation with_fewest_moves(const Source& source, const Plan& plan, const Inputs& inputs) {
  const std::vector<Frame> frames = frames_for(inputs.data);
  Translation best = translate(source, plan, inputs, frames.front());
  if (frames.size() > 1 && gathered_elements(best) > 0) {
    Translation other = translate(source, plan, inputs, frames.back());
    if (gathered_elements(other) < gathered_elements(best)) best = std::move(other);
  }
  if (!inputs.guessed_batch.empty() && has_lone_step(best)) refuse_letters({inputs.guessed_batch});
  return best;
}

Inputs inputs_or_all_faults(const Source& source, const Plan& plan, const std::vector<std::string>& sizes) {
  try {
    return declared_inputs(source.graph, plan, sizes);
  } catch (const InputError& error) {
    const std::string nodes = unsupported_nodes(source, plan);
    if (nodes.empty()) throw;
    refuse("{}; and {}", error.what(), nodes);
  }
}

// A fixed size may be a batch, or the frames of a clip. Every value has a share for each input of a batch,
// and no window slides across them.
bool is_batch(const Source& source, const Plan& plan, const Inputs& whole, const Inputs& single) {
  for (const std::string& name : plan.results) {
    const auto declared = source.graph.declarations.find(name);
    if (declared == source.graph.declarations.end() || !declared->second.has_shape) continue;
    const Dims& dims = declared->second.dims;
    const auto may_be_batch = [&](std::int64_t size) { return size == single.batch || size == 0; };
    if (std::ranges::none_of(dims, may_be_batch) && (dims.empty() || dims[0] % single.batch != 0))
      return false;
  }
  const auto of_all = sizes_of_signals(source, plan, whole), of_one = sizes_of_signals(source, plan, single);
  return std::ranges::all_of(plan.accelerated, [&](const Node* node) {
    if (node->outputs.empty() || !of_all.contains(node->outputs[0]) || !of_one.contains(node->outputs[0]))
      return true;
    const std::span all(of_all.at(node->outputs[0])), one(of_one.at(node->outputs[0]));
    const bool slides = node->op == "Conv" || node->op.ends_with("Pool");
    return count_of(all) == single.batch * count_of(one) &&
           (!slides || std::ranges::equal(all.subspan(1), one.subspan(1)));
  });
}

}  // namespace

Translation best_reading(const Source& source, const Plan& plan, const std::vector<std::string>& sizes) {
  const Inputs whole = inputs_or_all_faults(source, plan, sizes);
  const Input& first = whole.data.front();
  if (first.batch() == 1) return with_fewest_moves(source, plan, whole);
  const Inputs single = one_of_batch(whole);
  if (!is_batch(source, plan, whole, single)) return with_fewest_moves(source, plan, whole);

  std::optional<InputError> refusal;
  try {
    Translation translation = with_fewest_moves(source, plan, single);
    if (!first.batch_is_guessed || !has_lone_step(translation)) return translation;
  } catch (const InputError& error) {
    refusal = error;
  }
  try {
    return with_fewest_moves(source, plan, whole);
  } catch (const InputError& error) {
    const auto lines = [](std::string_view cause) { return std::ranges::count(cause, '\n'); };
    if (refusal && lines(refusal->what()) <= lines(error.what())) throw InputError(*refusal);
    throw;
  }
}

}  // namespace hydrate::onnx_import
