// Runs the operators over a graph.
#pragma once

#include <map>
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

// The sizes of the values that depend on the input, as far as no refusal hides them.
std::map<std::string, Dims> sizes_of_signals(const Source& source, const Plan& plan, const Inputs& inputs);

// The part of translate's message which holds whatever the inputs are; empty if there is none.
std::string unsupported_nodes(const Source& source, const Plan& plan);

}  // namespace hydrate::onnx_import
