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
  Axes inner_axes;  // all others

  std::int64_t batch() const { return batch_axis ? dims[*batch_axis] : 1; }
};

struct Inputs {
  std::vector<Input> data;
  std::map<std::string, Constant> constants;  // weights that were left out, and LSTMs' initial states
  std::int64_t batch = 1;                     // in the file, where that fixes it and it is read as 1
  std::string guessed_batch;  // letters that are taken for the batch only because they come first
  std::vector<std::string> notes;
};

// The likelier reading first: a fixed first size may be a batch, which is read as 1, or the frames of a clip.
// `sizes` are the user's, as NAME=N.
std::vector<Inputs> readings_of_inputs(const Graph& graph, const Plan& plan,
                                       const std::vector<std::string>& sizes);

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
