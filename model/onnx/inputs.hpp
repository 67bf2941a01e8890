// What a graph's inputs are, how large, and where they lie in the network's frame.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/onnx/plan.hpp"

namespace hydrate::onnx_import {

struct Input {
  std::string name;
  Dims dims;
  std::optional<int> batch_axis;
  Axes inner_axes;               // all others
  bool batch_is_guessed = true;  // only because it comes first

  std::int64_t batch() const { return batch_axis ? dims[*batch_axis] : 1; }
};

struct Inputs {
  std::vector<Input> data;
  std::map<std::string, Constant> constants;  // weights that were left out, and LSTMs' initial states
  std::int64_t batch = 1;                     // in the file, where that fixes it and it is read as 1
  std::string guessed_batch;  // letters that are taken for the batch only because they come first
  std::vector<std::string> notes;
};

// `sizes` are the user's, as NAME=N. A fixed batch is kept.
Inputs declared_inputs(const Graph& graph, const Plan& plan, const std::vector<std::string>& sizes);

// The same, with a fixed batch of more than one read as 1.
Inputs one_of_batch(Inputs inputs);

[[noreturn]] void refuse_letters(const std::vector<std::string>& names);

struct Frame {
  Shape shape;
  std::vector<Signal> inputs;  // for each of Inputs::data
};

// The ways in which the inputs might best be stored, the likeliest first. A file does not say which axis
// holds the channels.
std::vector<Frame> frames_for(const std::vector<Input>& inputs);

bool is_picture(const Shape& shape);

}  // namespace hydrate::onnx_import
