// The operators that make constants, and those of shape arithmetic.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/base/error.hpp"
#include "model/onnx/call.hpp"

namespace hydrate::onnx_import {
namespace {

Value constant(Call& call) {
  for (const auto& [name, attribute] : call.node.attributes) {
    if (attribute.tensor) return *attribute.tensor;
    const bool is_integer = name.starts_with("value_int");
    if (!is_integer && !name.starts_with("value_float")) continue;
    if (name.ends_with('s')) return listed({std::ssize(attribute.numbers)}, attribute.numbers, is_integer);
    return listed({}, {call.real(name, 0)}, is_integer);
  }
  refuse("it holds no dense tensor of numbers");
}

Value constant_of_shape(Call& call) {
  const Attribute* given = call.attribute("value");
  const Constant value = given && given->tensor ? *given->tensor : scalar(0);
  Constant result =
      computed(call.integers("shape", 0), [number = number_of(value)](std::int64_t) { return number; });
  result.is_integer = value.is_integer;
  result.is_filler = true;
  return result;
}

Value shape(Call& call) {
  const Dims& dims = dims_of(call.input(0));
  const std::int64_t rank = std::ssize(dims);
  const auto place = [&](std::int64_t axis) {
    return std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const std::int64_t start = place(call.integer("start", 0));
  const std::int64_t end = std::max(start, place(call.integer("end", rank)));
  return listed({end - start}, {dims.begin() + start, dims.begin() + end}, true);
}

Value size(Call& call) { return listed({}, {static_cast<double>(count_of(dims_of(call.input(0))))}, true); }

Value range(Call& call) {
  const Constant& first = call.constant(0, "start");
  const double start = number_of(first), step = number_of(call.constant(2, "step"));
  const std::int64_t count = integer_of(std::ceil((number_of(call.constant(1, "limit")) - start) / step));
  return derived({std::max<std::int64_t>(count, 0)}, {&first, 1},
                 [=](std::int64_t index) { return start + static_cast<double>(index) * step; });
}

Value product_of_list(Call& call) {
  const Constant& list = call.constant(0, "input");
  if (list.dims.size() > 1) refuse("it is supported only on a list of sizes");
  const std::vector<double> numbers = call.numbers("input", 0);
  return listed(Dims(call.integer("keepdims", 1) != 0 ? list.dims.size() : 0, 1),
                {std::reduce(numbers.begin(), numbers.end(), 1.0, std::multiplies())}, list.is_integer);
}

}  // namespace

Operators constant_operators() {
  return {{"Constant", constant}, {"ConstantOfShape", constant_of_shape}, {"Shape", shape}, {"Size", size},
          {"Range", range},       {"ReduceProd", product_of_list}};
}

}  // namespace hydrate::onnx_import
