#include "model/onnx/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/base/error.hpp"

namespace hydrate::onnx_import {
namespace {

constexpr int kMostCurveCost = 64;

bool is_single_number(const Value& value) { return !is_signal(value) && count_of(dims_of(value)) == 1; }

bool forms_curve(const std::vector<Value>& operands) {
  const auto first = std::ranges::find_if(operands, is_signal);
  return first != operands.end() && std::ranges::all_of(operands, [&](const Value& operand) {
           const auto *own = std::get_if<Signal>(&operand), *lead = std::get_if<Signal>(&*first);
           return own ? own->tensor == lead->tensor && own->dims == lead->dims &&
                            own->factors == lead->factors
                      : is_single_number(operand);
         });
}

bool can_map(const std::vector<Value>& operands) {
  return std::ranges::none_of(operands, is_signal) || forms_curve(operands);
}

Curve curve_of(Builder& builder, const Value& operand) {
  if (const auto* signal = std::get_if<Signal>(&operand))
    return signal->curve ? *signal->curve : Curve{.at = std::identity(), .line = Curve::Line{}};
  const auto& constant = std::get<Constant>(operand);
  builder.use(constant);
  const double number = constant.is_absent() ? 1 : constant[0];
  return {
      .at = [number](double) { return number; }, .ignores_negatives = true, .line = Curve::Line{0, number}};
}

Dims joint_dims(const std::vector<Value>& operands) {
  Dims dims;
  for (const Value& operand : operands) dims = broadcast(dims, dims_of(operand));
  return dims;
}

Constant folded(const std::vector<Value>& operands, const Formula& formula) {
  const Dims dims = joint_dims(operands);
  std::vector<Constant> sources;
  sources.reserve(operands.size());
  for (const Value& operand : operands) sources.push_back(expanded(std::get<Constant>(operand), dims));
  const bool are_integers = std::ranges::all_of(sources, &Constant::is_integer);
  return derived(dims, sources, [=](std::int64_t index) -> double {
    std::array<double, 3> numbers{};
    for (std::size_t i = 0; i < sources.size(); ++i) numbers[i] = sources[i][index];
    const double result = formula(numbers[0], numbers[1], numbers[2]);
    return are_integers ? result : static_cast<float>(result);
  });
}

// Notes what the formula's result is, from its operands' curves, where that saves a table or its entries.
using Classify = std::function<void(const std::vector<Curve>&, Curve&)>;

Value map_operands(Builder& builder, const std::vector<Value>& operands, const Formula& formula,
                   const Classify& classify = {}) {
  if (std::ranges::none_of(operands, is_signal)) return folded(operands, formula);
  if (!forms_curve(operands))
    refuse("it is supported only as a function of one tensor and of single numbers");
  Curve curve{.name = builder.node(), .ignores_negatives = true};
  std::vector<Curve> parts;
  for (const Value& operand : operands) {
    const Curve& part = parts.emplace_back(curve_of(builder, operand));
    curve.cost += part.cost;
    curve.ignores_negatives &= part.ignores_negatives;
  }
  curve.at = [=](double x) {
    const auto part = [&](std::size_t i) { return i < parts.size() ? parts[i].at(x) : 0; };
    return formula(part(0), part(1), part(2));
  };
  if (classify) classify(parts, curve);
  Signal result = std::get<Signal>(*std::ranges::find_if(operands, is_signal));
  result.dims = joint_dims(operands);
  result.curve = std::make_shared<const Curve>(std::move(curve));
  return result.curve->cost > kMostCurveCost ? builder.settled(result) : result;
}

bool is_straight(const Curve& curve) { return curve.line && !curve.line->is_rectified; }
bool is_flat(const Curve& curve) { return is_straight(curve) && curve.line->slope == 0; }

void classify_sum(const std::vector<Curve>& parts, Curve& curve) {
  if (std::ranges::all_of(parts, is_straight)) curve.line = {curve.at(1) - curve.at(0), curve.at(0)};
}

void classify_product(const std::vector<Curve>& parts, Curve& curve) {
  if (std::ranges::any_of(parts, is_flat)) classify_sum(parts, curve);
}

void classify_quotient(const std::vector<Curve>& parts, Curve& curve) {
  if (is_flat(parts[1])) classify_sum(parts, curve);
}

void classify_larger(const std::vector<Curve>& parts, Curve& curve) {
  const bool bound_is_first = is_flat(parts[0]);
  const Curve &bound = parts[bound_is_first ? 0 : 1], &other = parts[bound_is_first ? 1 : 0];
  if (!is_flat(bound) || !other.line) return;
  if (bound.line->offset == 0) curve.line = {other.line->slope, other.line->offset, true};
  curve.ignores_negatives |= other.line->slope >= 0 && other.at(0) <= bound.line->offset;
}

// The sum or product of values of which one at least is a signal, as a layer.
Value combined(Builder& builder, Value full, Value other, LayerKind kind) {
  const Dims dims = broadcast(dims_of(full), dims_of(other));
  const auto is_whole = [&](const Value& value) {
    return is_signal(value) && count_of(dims_of(value)) == count_of(dims);
  };
  if (count_of(dims) == 0) return listed(dims, {});
  if (!is_signal(full) || (!is_whole(full) && is_whole(other))) std::swap(full, other);
  full = builder.expanded(full, dims);
  other = reshaped(other, with_rank(dims_of(other), dims.size()));

  const Axes own_axes = long_axes(dims_of(other));
  const bool is_by_channel = own_axes.size() == 1 && !is_whole(other);
  Axes order = builder.order_of(std::get<Signal>(full));
  if (is_by_channel) order = with_last(order, own_axes.front());
  const TensorId input = builder.store(full, order);
  Shape shape = builder.tensor_shape(input);
  if (is_by_channel && shape.channels != dims[order.back()]) shape = shape_of(permuted(dims, order));
  const bool fits_channels = is_by_channel && shape.channels == dims[order.back()];

  const bool adds = kind != LayerKind::kMultiply;
  if (const auto* constant = std::get_if<Constant>(&other); constant && fits_channels) {
    return stored_signal(
        builder.add_scaling(input, shape, adds ? scalar(1) : *constant, adds ? *constant : scalar(0)), dims,
        order);
  }
  const TensorId residual = builder.store(fits_channels ? other : builder.expanded(other, dims), order);
  if (residual == input) {
    const Signal both = stored_signal(input, dims, order);
    return adds ? sum(builder, both, both) : product(builder, both, both);
  }
  return stored_signal(builder.add_stage(input, shape, {.kind = kind, .residual = residual}), dims, order);
}

}  // namespace

Value mapped(Builder& builder, const std::vector<Value>& operands, const Formula& formula) {
  return map_operands(builder, operands, formula);
}

Value mapped(Builder& builder, const Value& operand, const std::function<double(double)>& function) {
  return map_operands(builder, {operand}, [=](double x, double, double) { return function(x); });
}

Value sum(Builder& builder, const Value& a, const Value& b) {
  if (!can_map({a, b})) return combined(builder, a, b, LayerKind::kAveragePool);
  return map_operands(
      builder, {a, b}, [](double x, double y, double) { return x + y; }, classify_sum);
}

Value difference(Builder& builder, const Value& a, const Value& b) {
  return sum(builder, a, product(builder, b, listed({}, {-1}, true)));
}

Value product(Builder& builder, const Value& a, const Value& b) {
  if (!can_map({a, b})) return combined(builder, a, b, LayerKind::kMultiply);
  return map_operands(
      builder, {a, b}, [](double x, double y, double) { return x * y; }, classify_product);
}

Value quotient(Builder& builder, const Value& a, const Value& b) {
  if (!can_map({a, b})) return product(builder, a, quotient(builder, scalar(1), b));
  const auto is_integer = [](const Value& v) { return !is_signal(v) && std::get<Constant>(v).is_integer; };
  const bool truncates = is_integer(a) && is_integer(b);
  const auto divide = [=](double x, double y, double) { return truncates ? std::trunc(x / y) : x / y; };
  return map_operands(builder, {a, b}, divide, classify_quotient);
}

Value larger(Builder& builder, const Value& a, const Value& b) {
  if (!can_map({a, b})) return sum(builder, b, larger(builder, difference(builder, a, b), scalar(0)));
  return map_operands(
      builder, {a, b}, [](double x, double y, double) { return std::max(x, y); }, classify_larger);
}

Value smaller(Builder& builder, const Value& a, const Value& b) {
  if (!can_map({a, b})) return sum(builder, b, smaller(builder, difference(builder, a, b), scalar(0)));
  return map_operands(builder, {a, b}, [](double x, double y, double) { return std::min(x, y); });
}

}  // namespace hydrate::onnx_import
