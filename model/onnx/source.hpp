// An ONNX file's contents as plain data, so that only source.cpp includes protobuf's headers.
#pragma once

#include <filesystem>
#include <istream>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/onnx/constant.hpp"

namespace hydrate::onnx_import {

struct Graph;

struct Attribute {
  std::vector<double> numbers;
  std::vector<std::string> texts;
  std::optional<Constant> tensor;
  std::shared_ptr<const Graph> graph;
};

struct Node {
  std::string name;                 // its first output's, where it has none
  std::string op;                   // after its domain, unless that is ONNX's own
  std::vector<std::string> inputs;  // empty where one is left out
  std::vector<std::string> outputs;
  std::vector<std::string> reads;  // its inputs, and all that the graphs in its attributes read
  std::map<std::string, Attribute> attributes;

  std::string title() const { return name + " (" + op + ")"; }
};

struct Declaration {
  std::string name;
  bool has_shape = false;
  Dims dims;                         // 0 where the size is open
  std::vector<std::string> letters;  // for each axis; may be empty even where the size is open
  bool holds_bytes = false;
};

struct Graph {
  std::vector<Node> nodes;
  std::map<std::string, Constant> initialisers;
  std::vector<Declaration> inputs;  // that have no initialiser
  std::vector<std::string> outputs;
  std::map<std::string, Declaration> declarations;  // of other values
};

struct Source {
  Graph graph;
  std::int64_t opset = 1;
  std::int64_t stored_numbers = 0;  // in all of its tensors
};

// `folder` is where external data may lie.
Source parse_source(std::istream& stream, const std::filesystem::path& folder);

}  // namespace hydrate::onnx_import
