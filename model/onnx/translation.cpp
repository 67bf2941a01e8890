#include "model/onnx/translation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/base/error.hpp"

namespace hydrate::onnx_import {
namespace {

class Translator {
 public:
  Translator(const Source& source, const Inputs& inputs, const Frame& frame)
      : source_(source), batch_(inputs.batch), builder_(frame.shape) {
    for (const auto& [name, constant] : inputs.constants) bind(name, constant);
    for (std::size_t index = 0; index < inputs.data.size(); ++index)
      bind(inputs.data[index].name, frame.inputs[index]);
  }

  // With inputs of which nothing is known.
  explicit Translator(const Source& source) : source_(source), batch_(1), builder_(Shape{}) {
    for (const Declaration& input : source.graph.inputs) bindings_[input.name] = {};
  }

  void run(const Graph& graph, const Nodes& nodes) {
    for (const auto& [name, constant] : graph.initialisers) bind(name, constant);
    for (const Node* node : nodes) run(*node);
  }

  std::string refusals() const {
    if (refusals_.empty()) return "";
    return fmt::format("{} {} not supported:\n  {}", refusals_.size(),
                       refusals_.size() == 1 ? "node is" : "nodes are", fmt::join(refusals_, "\n  "));
  }

  std::map<std::string, Dims> signal_sizes() const {
    std::map<std::string, Dims> sizes;
    for (const auto& [name, binding] : bindings_) {
      if (binding.varies && binding.value) sizes[name] = dims_of(*binding.value);
    }
    return sizes;
  }

  Translation finish(const Plan& plan) {
    if (!refusals_.empty()) throw InputError(refusals());
    Translation result;
    for (const std::string& name : plan.results) {
      const Binding& binding = find(name);
      if (!binding.value) refuse("one of its outputs is {}", binding.lack);
      if (!binding.varies) continue;
      builder_.begin_node(name);
      result.output_names.push_back(name);
      result.outputs.push_back(as_output(std::get<Signal>(*binding.value)));
      builder_.draft().outputs.push_back(result.outputs.back().tensor);
    }
    if (result.outputs.empty()) refuse("none of its outputs depends on its input");
    result.draft = std::move(builder_.draft());
    fuse(result.draft);
    for (std::size_t index = 0; index < result.outputs.size(); ++index)
      result.outputs[index].tensor = result.draft.outputs[index];
    return result;
  }

 private:
  void bind(const std::string& name, Value value) {
    builder_.spend_on_copy(value);
    const bool varies = is_signal(value);
    bindings_[name] = {std::move(value), varies};
  }

  const Declaration* declaration(const std::string& name) const {
    const auto found = source_.graph.declarations.find(name);
    return found != source_.graph.declarations.end() && found->second.has_shape ? &found->second : nullptr;
  }

  // A name that nothing defines is a weight whose initialiser was removed.
  const Binding& find(const std::string& name) {
    if (bindings_.contains(name)) return bindings_[name];
    const Declaration* declared = declaration(name);
    if (declared && std::ranges::count(declared->dims, 0) == 0)
      return bindings_[name] = {absent(declared->dims, "their initialisers are missing")};
    return bindings_[name] = {.lack = fmt::format("{}, which nothing defines", name), .is_undefined = true};
  }

  void run(const Node& node) {
    try {
      Call call{node, builder_, source_.opset, batch_};
      for (const std::string& name : node.inputs) call.inputs.push_back(name.empty() ? nullptr : &find(name));
      if (!node.outputs.empty()) call.declared = declaration(node.outputs.front());
      builder_.begin_node(node.name);
      if (node.op == "If") {
        run_branch(call);
      } else {
        run_operator(call);
      }
      return;
    } catch (const TooLarge&) {
      throw;
    } catch (const InputError& error) {
      refusals_.push_back(fmt::format("{}: {}", node.title(), error.what()));
    } catch (const FollowsRefusal&) {  // NOLINT(bugprone-empty-catch): the cause is listed already
    }
    const bool varies = node.op != "Shape" && node.op != "Size" &&
                        std::ranges::any_of(node.reads, [&](const std::string& name) {
                          return bindings_.contains(name) && bindings_[name].varies;
                        });
    for (const std::string& name : node.outputs) bindings_[name] = {.varies = varies};
  }

  void run_operator(Call& call) {
    const Node& node = call.node;
    const Operator* operation = find_operator(node.op);
    if (is_for_host(node.op)) refuse("it runs only on the host, after the last layer");
    if (node.op.find("Sequence") != std::string::npos) refuse("there are no lists of tensors, as for a Loop");
    if (!operation) refuse("the accelerator has no such operator");
    Value first = (*operation)(call);
    std::vector<Value>& results = call.further_results;
    results.insert(results.begin(), std::move(first));
    for (std::size_t index = 0; index < node.outputs.size(); ++index) {
      const std::string& name = node.outputs[index];
      if (index < results.size()) {
        bind(name, std::move(results[index]));
      } else {
        bindings_[name] = {
            .varies = true,
            .lack = fmt::format("output {} of {}, which is not supported", index, node.title())};
      }
    }
  }

  // Exporters write an If where a size is open, so its condition is known by now.
  void run_branch(const Call& call) {
    const bool holds = number_of(call.constant(0, "condition")) != 0;
    const Attribute* branch = call.attribute(holds ? "then_branch" : "else_branch");
    if (!branch || !branch->graph || branch->graph->outputs.size() != call.node.outputs.size())
      refuse("its branch does not give its outputs");
    run(*branch->graph, in_order(*branch->graph));
    for (std::size_t index = 0; const std::string& name : call.node.outputs) {
      const Binding& result = find(branch->graph->outputs[index++]);
      if (result.value) builder_.spend_on_copy(*result.value);
      bindings_[name] = result;
    }
  }

  // An output is all of a layer's tensor.
  Signal as_output(const Signal& signal) {
    const Axes order = builder_.order_of(signal);
    TensorId tensor = builder_.store(signal, order);
    if (tensor == 0) tensor = builder_.add_stage(0, builder_.tensor_shape(0));
    return stored_signal(tensor, signal.dims, order);
  }

  const Source& source_;
  std::int64_t batch_;
  Builder builder_;
  std::map<std::string, Binding> bindings_;
  std::vector<std::string> refusals_;
};

}  // namespace

Translation translate(const Source& source, const Plan& plan, const Inputs& inputs, const Frame& frame) {
  Translator translator(source, inputs, frame);
  translator.run(source.graph, plan.accelerated);
  Translation translation = translator.finish(plan);
  translation.inputs = inputs;
  translation.frame = frame;
  return translation;
}

std::map<std::string, Dims> sizes_of_signals(const Source& source, const Plan& plan, const Inputs& inputs) {
  std::optional<Translator> translator;
  try {
    translator.emplace(source, inputs, frames_for(inputs.data).front()).run(source.graph, plan.accelerated);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a batch may be too large to run whole
  }
  return translator ? translator->signal_sizes() : std::map<std::string, Dims>();
}

std::string unsupported_nodes(const Source& source, const Plan& plan) {
  Translator translator(source);
  translator.run(source.graph, plan.accelerated);
  return translator.refusals();
}

}  // namespace hydrate::onnx_import
