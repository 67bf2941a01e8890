// Reads and runs small models that are written in ONNX's text form.
#pragma once

#include <fmt/format.h>
#include <onnx/defs/parser.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

#include "model/onnx/onnx_reader.hpp"

namespace hydrate {

inline Floats noise(std::int64_t count, std::uint32_t seed = 0) {
  std::mt19937 random(seed);
  Floats numbers(count);
  for (float& number : numbers) number = static_cast<float>(random() % 2001) / 1000 - 1;
  return numbers;
}

// A tensor that is declared as w1, w2... gets noise() of that seed. An input called `none` is left out.
inline onnx::ModelProto parsed(const std::string& graph, int opset = 17) {
  const std::string text = fmt::format(R"(<ir_version: 8, opset_import: ["" : {}]> g {})", opset, graph);
  onnx::ModelProto model;
  const auto status = onnx::OnnxParser::Parse(model, text.c_str());
  INFO(status.ErrorMessage());
  REQUIRE(status.IsOK());
  for (auto& node : *model.mutable_graph()->mutable_node())
    std::replace(node.mutable_input()->begin(), node.mutable_input()->end(), std::string("none"),
                 std::string());
  for (const auto& info : model.graph().value_info()) {
    if (!info.name().starts_with('w')) continue;
    onnx::TensorProto& tensor = *model.mutable_graph()->add_initializer();
    tensor.set_name(info.name());
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    std::int64_t count = 1;
    for (const auto& dim : info.type().tensor_type().shape().dim()) {
      tensor.add_dims(dim.dim_value());
      count *= dim.dim_value();
    }
    tensor.set_raw_data(noise(count, std::stoi(info.name().substr(1))).data(), count * sizeof(float));
  }
  return model;
}

inline OnnxModel read(const onnx::ModelProto& model, const OnnxOptions& options = {}) {
  return read_onnx_bytes(model.SerializeAsString(), "model.onnx", options);
}

inline OnnxModel read(const std::string& graph, const OnnxOptions& options = {}) {
  return read(parsed(graph), options);
}

// All outputs from all inputs, each in the file's order. The inputs are noise by default.
inline Floats run(const OnnxModel& model, Floats inputs = {}) {
  Floats frame(model.network.outline.frame.shape.elements());
  if (inputs.empty()) inputs = noise(std::ssize(frame));
  REQUIRE(inputs.size() == frame.size());
  for (std::size_t index = 0; const OnnxPort& port : model.inputs) {
    for (const int element : port.elements) frame.at(element) = inputs[index++];
  }
  const std::vector<Floats> tensors = float_tensors(model.network, frame);
  Floats outputs;
  for (const OnnxPort& port : model.outputs) {
    for (const int element : port.elements) outputs.push_back(tensors.at(port.tensor).at(element));
  }
  return outputs;
}

inline auto near(const Floats& expected) { return Catch::Approx(expected).margin(1e-5); }

}  // namespace hydrate
