// Element-wise arithmetic on values, with broadcasting. Constants are folded, and functions of one tensor are
// joined into a curve.
#pragma once

#include <functional>
#include <vector>

#include "model/onnx/builder.hpp"

namespace hydrate::onnx_import {

using Formula = std::function<double(double, double, double)>;  // of up to three operands

// Refuses operands other than constants, or single numbers and curves of one tensor.
Value mapped(Builder& builder, const std::vector<Value>& operands, const Formula& formula);
Value mapped(Builder& builder, const Value& operand, const std::function<double(double)>& function);

Value sum(Builder& builder, const Value& a, const Value& b);
Value difference(Builder& builder, const Value& a, const Value& b);
Value product(Builder& builder, const Value& a, const Value& b);
Value quotient(Builder& builder, const Value& a, const Value& b);
Value larger(Builder& builder, const Value& a, const Value& b);
Value smaller(Builder& builder, const Value& a, const Value& b);

}  // namespace hydrate::onnx_import
