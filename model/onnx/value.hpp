// What a name in an ONNX graph stands for.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "model/network/network.hpp"
#include "model/onnx/constant.hpp"
#include "model/onnx/layout.hpp"

namespace hydrate::onnx_import {

// A chain of element-wise nodes that all start from one tensor.
struct Curve {
  std::string name;  // its last node's
  std::function<double(double)> at;
  int cost = 1;                    // functions called for an element
  bool ignores_negatives = false;  // it is the same after a ReLU

  // Where it needs no table: slope x + offset, perhaps with a ReLU after it.
  struct Line {
    double slope = 1;
    double offset = 0;
    bool is_rectified = false;
  };
  std::optional<Line> line;
};

// A value that depends on the network's input: a curve of some of a tensor's elements. It is never empty.
struct Signal {
  TensorId tensor = 0;
  Dims dims;
  Factors factors;
  std::shared_ptr<const Curve> curve;  // null for the elements as they are
};

using Value = std::variant<Constant, Signal>;

inline const Dims& dims_of(const Value& value) {
  return std::visit([](const auto& each) -> const Dims& { return each.dims; }, value);
}

inline int rank_of(const Value& value) { return static_cast<int>(dims_of(value).size()); }
inline bool is_signal(const Value& value) { return std::holds_alternative<Signal>(value); }

}  // namespace hydrate::onnx_import
