// What an operator sees of its node.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/onnx/builder.hpp"
#include "model/onnx/source.hpp"

namespace hydrate::onnx_import {

// What is known of a name.
struct Binding {
  std::optional<Value> value;
  bool varies = false;  // with the network's input
  std::string lack;     // why it has no value; empty if a node before it was refused
  bool is_undefined = false;
};

// An operator has asked for a refused node's output. Operators check their attributes first, so that those
// after a refused node are still judged.
struct FollowsRefusal {};

struct Call {
  const Node& node;
  Builder& builder;
  std::int64_t opset;
  std::int64_t batch;                  // in the file; it is read as 1
  std::vector<const Binding*> inputs;  // null where one is left out
  const Declaration* declared;         // of its first output, or null
  std::vector<Value> further_results;  // for its outputs after the first

  bool has(std::size_t index) const { return index < inputs.size() && inputs[index]; }
  bool varies(std::size_t index) const { return has(index) && inputs[index]->varies; }
  const Value& input(std::size_t index) const;
  std::vector<Value> all_inputs() const;
  const Signal& signal(std::size_t index) const;
  const Constant& constant(std::size_t index, const char* what) const;

  // A constant of that size, which is absent if nothing in the file defines it.
  Constant parameter(std::size_t index, const char* what, const Dims& dims) const;

  const Attribute* attribute(const std::string& name) const;
  double real(const std::string& name, double otherwise) const;
  std::int64_t integer(const std::string& name, std::int64_t otherwise) const;
  std::string text(const std::string& name, const std::string& otherwise) const;

  // An attribute, or else the input that took its place in a later opset. Empty if there is neither.
  std::vector<double> numbers(const char* name, std::optional<std::size_t> index = {}) const;
  Dims integers(const char* name, std::optional<std::size_t> index = {}) const;
};

// Gives the node's first output, or refuses it.
using Operator = std::function<Value(Call&)>;
using Operators = std::map<std::string, Operator>;

Operators constant_operators();
Operators elementwise_operators();
Operators moving_operators();
Operators window_operators();
Operators matrix_operators();
Operators qonnx_operators();

}  // namespace hydrate::onnx_import
