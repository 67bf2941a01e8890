// Which of a graph's nodes are run, where, and in what order.
#pragma once

#include <string>
#include <vector>

#include "model/onnx/call.hpp"

namespace hydrate::onnx_import {

using Nodes = std::vector<const Node*>;

struct Plan {
  Nodes accelerated;
  Nodes on_host;                         // a final Softmax or the like, and what follows it
  Nodes unused;                          // they lead to no output
  std::vector<std::string> cell_states;  // outputs that the LSTM engine does not write
  std::vector<std::string> results;      // the outputs, or what the host works them out from
};

// Null for one that is not supported.
const Operator* find_operator(const std::string& op);

bool is_for_host(const std::string& op);
bool only_moves(const std::string& op);

// Each after those whose outputs it reads. Refuses a cycle.
Nodes in_order(const Graph& graph);

Plan plan_of(const Graph& graph);

}  // namespace hydrate::onnx_import
