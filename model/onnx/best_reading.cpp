#include "model/onnx/best_reading.hpp"

#include <algorithm>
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

Translation with_fewest_moves(const Source& source, const Plan& plan, const Inputs& inputs) {
  const std::vector<Frame> frames = frames_for(inputs.data);
  Translation best = translate(source, plan, inputs, frames.front());
  if (frames.size() > 1 && gathered_elements(best) > 0) {
    Translation other = translate(source, plan, inputs, frames.back());
    if (gathered_elements(other) < gathered_elements(best)) best = std::move(other);
  }
  // An LSTM of one step shows that the letters stood for the steps.
  const auto has_one_step = [](const Layer& layer) {
    return layer.kind == LayerKind::kLstm && layer.output.shape.height == 1;
  };
  if (!inputs.guessed_batch.empty() && std::ranges::any_of(best.draft.outline.layers, has_one_step))
    refuse_letters({inputs.guessed_batch});
  return best;
}

std::vector<Inputs> readings_or_all_faults(const Source& source, const Plan& plan,
                                           const std::vector<std::string>& sizes) {
  try {
    return readings_of_inputs(source.graph, plan, sizes);
  } catch (const InputError& error) {
    const std::string nodes = unsupported_nodes(source, plan);
    if (nodes.empty()) throw;
    refuse("{}; and {}", error.what(), nodes);
  }
}

}  // namespace

Translation best_reading(const Source& source, const Plan& plan, const std::vector<std::string>& sizes) {
  std::string refusal;
  for (const Inputs& inputs : readings_or_all_faults(source, plan, sizes)) {
    try {
      return with_fewest_moves(source, plan, inputs);
    } catch (const InputError& error) {
      const std::string_view cause = error.what();
      if (refusal.empty() || std::ranges::count(cause, '\n') < std::ranges::count(refusal, '\n'))
        refusal = cause;
    }
  }
  throw InputError(refusal);
}

}  // namespace hydrate::onnx_import
