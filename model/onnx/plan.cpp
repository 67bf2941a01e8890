#include "model/onnx/plan.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/base/error.hpp"

namespace hydrate::onnx_import {
namespace {

using Names = std::set<std::string>;

bool any_in(const std::vector<std::string>& names, const Names& set) {
  return std::ranges::any_of(names, [&](const std::string& name) { return set.contains(name); });
}

// The host is left no layer's work.
bool is_light(const std::string& op) {
  static const Operators windows = window_operators(), matrices = matrix_operators();
  return is_for_host(op) || op.starts_with("Reduce") ||
         (find_operator(op) && !windows.contains(op) && !matrices.contains(op));
}

// As at the end of a network for segmentation.
bool interpolates(const Node& node) {
  const auto mode = node.attributes.find("mode");
  return (node.op == "Resize" || node.op == "Upsample") && mode != node.attributes.end() &&
         mode->second.texts != std::vector<std::string>{"nearest"};
}

// The LSTMs' last cell states, however they are rearranged.
Names cell_states_in(const Nodes& order) {
  Names names;
  for (const Node* node : order) {
    if (node->op == "LSTM" && node->outputs.size() > 2) names.insert(node->outputs[2]);
    if (only_moves(node->op) && any_in(node->reads, names))
      names.insert(node->outputs.begin(), node->outputs.end());
  }
  return names;
}

}  // namespace

bool only_moves(const std::string& op) {
  static const Operators moves = moving_operators();
  return moves.contains(op) || op == "Identity" || op == "Cast";
}

const Operator* find_operator(const std::string& op) {
  static const Operators operators = [] {
    Operators all;
    for (const auto family : {constant_operators, elementwise_operators, moving_operators, window_operators,
                              matrix_operators, qonnx_operators})
      all.merge(family());
    return all;
  }();
  const auto found = operators.find(op);
  return found == operators.end() ? nullptr : &found->second;
}

bool is_for_host(const std::string& op) {
  static const Names ops{"Softmax",
                         "LogSoftmax",
                         "Hardmax",
                         "ArgMax",
                         "ArgMin",
                         "TopK",
                         "LpNormalization",
                         "ReduceL2",
                         "NonMaxSuppression",
                         "ai.onnx.ml.ZipMap",
                         "ai.onnx.ml.ArrayFeatureExtractor"};
  return ops.contains(op);
}

Nodes in_order(const Graph& graph) {
  Names written;
  for (const Node& node : graph.nodes) {
    for (const std::string& name : node.outputs) {
      if (!name.empty() && !written.insert(name).second) refuse("two nodes write {}", name);
    }
  }
  std::map<std::string, Nodes> readers;
  std::map<const Node*, int> awaited;
  std::set<const Node*> ready;  // in the file's order
  for (const Node& node : graph.nodes) {
    for (const std::string& name : node.reads) {
      if (!written.contains(name)) continue;
      readers[name].push_back(&node);
      ++awaited[&node];
    }
    if (awaited[&node] == 0) ready.insert(&node);
  }
  Nodes order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const std::string& name : order.back()->outputs) {
      for (const Node* reader : readers[name]) {
        if (--awaited[reader] == 0) ready.insert(reader);
      }
    }
  }
  for (const auto& [node, count] : awaited) {
    if (count > 0) refuse("the graph has a cycle, at or before {}", node->title());
  }
  return order;
}

Plan plan_of(const Graph& graph) {
  if (graph.outputs.empty()) refuse("the graph has no output");
  const Nodes order = in_order(graph);
  const Names cell_states = cell_states_in(order);
  Plan plan;
  for (const std::string& name : graph.outputs)
    (cell_states.contains(name) ? plan.cell_states : plan.results).push_back(name);
  if (plan.results.empty()) std::swap(plan.results, plan.cell_states);  // and so are refused

  Names needed(plan.results.begin(), plan.results.end());
  Names before_layers;
  for (auto each = order.rbegin(); each != order.rend(); ++each) {
    const Node& node = **each;
    if (!any_in(node.outputs, needed)) continue;
    needed.insert(node.reads.begin(), node.reads.end());
    if (!is_light(node.op) || any_in(node.outputs, before_layers))
      before_layers.insert(node.reads.begin(), node.reads.end());
  }

  Names from_host;
  for (const Node* node : order) {
    if (!any_in(node->outputs, needed)) {
      plan.unused.push_back(node);
    } else if (any_in(node->reads, from_host) ||
               ((is_for_host(node->op) || interpolates(*node)) && !any_in(node->outputs, before_layers))) {
      plan.on_host.push_back(node);
      from_host.insert(node->outputs.begin(), node->outputs.end());
    } else {
      plan.accelerated.push_back(node);
    }
  }
  // The host's inputs take the place of its first output.
  std::vector<std::string> handed_over;
  for (const Node* node : plan.on_host) {
    if (node->op != "Shape") handed_over.insert(handed_over.end(), node->reads.begin(), node->reads.end());
  }
  const auto is_from_host = [&](const std::string& name) { return from_host.contains(name); };
  plan.results.insert(std::ranges::find_if(plan.results, is_from_host), handed_over.begin(),
                      handed_over.end());
  std::erase_if(plan.results, [&](const std::string& name) { return !from_host.insert(name).second; });
  return plan;
}

}  // namespace hydrate::onnx_import
