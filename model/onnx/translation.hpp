// Runs the operators over a graph.
#pragma once

#include <string>
#include <vector>

#include "model/onnx/inputs.hpp"

namespace hydrate::onnx_import {

struct Translation {
  Draft draft;  // fused
  Inputs inputs;
  Frame frame;
  std::vector<std::string> output_names;
  std::vector<Signal> outputs;
};

// Refuses all unsupported nodes in one message.
Translation translate(const Source& source, const Plan& plan, const Inputs& inputs, const Frame& frame);

// The part of that message which holds whatever the inputs are; empty if there is none.
std::string unsupported_nodes(const Source& source, const Plan& plan);

}  // namespace hydrate::onnx_import
