// A value that does not depend on the network's input.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/onnx/dims.hpp"

namespace hydrate::onnx_import {

// Its elements are worked out when they are asked for, so an outline reads no weight, and no step copies one.
struct Constant {
  using Reader = std::function<double(std::int64_t)>;

  Dims dims;
  std::shared_ptr<const Reader> reader;
  bool is_integer = false;
  bool is_filler = false;  // from ConstantOfShape, and so no trained weight
  std::string absence;     // why it has no reader
  int cost = 1;            // readers called for an element

  bool is_absent() const { return !reader; }
  double operator[](std::int64_t index) const { return (*reader)(index); }
};

Constant computed(Dims dims, Constant::Reader reader);
Constant listed(Dims dims, std::vector<double> numbers, bool is_integer = false);
Constant scalar(double number);
Constant absent(Dims dims, std::string why);

// One whose reader draws on `sources`. It is absent if any of them is.
Constant derived(Dims dims, std::span<const Constant> sources, Constant::Reader reader);

Constant transposed(const Constant& constant, const Axes& order);
Constant selected(const Constant& constant, int axis, const Indices& indices);
Constant expanded(const Constant& constant, const Dims& dims);
Constant joined(const std::vector<Constant>& parts, int axis, const Dims& dims);

// These refuse one that is absent or very long.
std::vector<double> numbers_of(const Constant& constant);
double number_of(const Constant& constant);

// Saturates, since files say "to the end" with the largest integer.
std::int64_t integer_of(double number);
Dims integers_of(const std::vector<double>& numbers);

}  // namespace hydrate::onnx_import
