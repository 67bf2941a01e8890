#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "model/base/error.hpp"
#include "model/onnx/arithmetic.hpp"
#include "model/onnx/call.hpp"
#include "model/onnx/stored_numbers.hpp"

namespace hydrate::onnx_import {
namespace {

using Arithmetic = Value (*)(Builder&, const Value&, const Value&);

// Lines a value up with another's axes from `axis` on.
Value from_axis(const Value& value, std::int64_t axis, int rank) {
  Dims dims = dims_of(value);
  while (std::ssize(dims) < rank - axis) dims.push_back(1);
  return reshaped(value, dims);
}

Operator accumulating(Arithmetic arithmetic) {
  return [=](Call& call) {
    // In a file that lacks its weights, a term that nothing defines is a bias or a scale.
    const Binding stand_in{absent({}, call.builder.draft().absence)};
    for (const Binding*& input : call.inputs) {
      if (input && input->is_undefined && !call.builder.draft().absence.empty()) input = &stand_in;
    }
    std::vector<Value> operands = call.all_inputs();
    Value result = operands.front();
    for (Value& next : std::span(operands).subspan(1)) {
      if (call.attribute("axis"))  // before opset 7
        next = from_axis(next, axis_in(call.integer("axis", 0), rank_of(result)), rank_of(result));
      result = arithmetic(call.builder, result, next);
    }
    return result;
  };
}

Operator unary(double (*function)(double)) {
  return [=](Call& call) { return mapped(call.builder, call.input(0), function); };
}

Operator binary(double (*function)(double, double)) {
  return [=](Call& call) {
    return mapped(call.builder, {call.input(0), call.input(1)},
                  [=](double a, double b, double) { return function(a, b); });
  };
}

// Of x and of two attributes, whose defaults are given.
Operator with_alpha(double (*function)(double, double, double), double alpha, const char* second = "beta",
                    double second_default = 0) {
  return [=](Call& call) {
    const double a = call.real("alpha", alpha), b = call.real(second, second_default);
    return mapped(call.builder, call.input(0), [=](double x) { return function(x, a, b); });
  };
}

double truth(bool holds) { return holds ? 1 : 0; }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }
double hard_sigmoid(double x, double alpha, double beta) { return std::clamp(alpha * x + beta, 0.0, 1.0); }
double selu(double x, double alpha, double gamma) { return gamma * (x > 0 ? x : alpha * std::expm1(x)); }

Value gelu(Call& call) {
  const bool by_tanh = call.text("approximate", "none") == "tanh";
  return mapped(call.builder, call.input(0), [=](double x) {
    const double step = by_tanh ? std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))
                                : std::erf(x / std::numbers::sqrt2);
    return x * (1 + step) / 2;
  });
}

Value shrink(Call& call) {
  const double gap = call.real("lambd", 0.5), bias = call.real("bias", 0);
  return mapped(call.builder, call.input(0),
                [=](double x) { return std::abs(x) > gap ? x - std::copysign(1.0, x) * bias : 0; });
}

// Of the model zoo's oldest files.
Value image_scaler(Call& call) {
  const std::vector<double> bias = call.numbers("bias");
  const Value scaled = product(call.builder, call.input(0), scalar(call.real("scale", 1)));
  return bias.empty() ? scaled : sum(call.builder, scaled, listed({std::ssize(bias), 1, 1}, bias));
}

Value clip(Call& call) {
  constexpr double kOpen = std::numeric_limits<float>::max();
  // Bounds that are absent with the weights are taken as ReLU6's.
  const auto bound = [&](const char* name, std::size_t index, double open, double usual) {
    if (!call.has(index)) return call.real(name, open);
    const Constant& given = call.constant(index, "bounds");
    call.builder.use(given);
    return given.is_absent() ? usual : number_of(given);
  };
  const double low = bound("min", 1, -kOpen, 0), high = bound("max", 2, kOpen, 6);
  Value result = call.input(0);
  if (low > -kOpen) result = larger(call.builder, result, listed({}, {low}, true));
  return high < kOpen ? smaller(call.builder, result, listed({}, {high}, true)) : result;
}

Value parametric_relu(Call& call) {
  const Value& x = call.input(0);
  Value slope = call.constant(1, "slope");
  if (call.opset < 7 && rank_of(slope) == 1) slope = from_axis(slope, 1, rank_of(x));
  Builder& builder = call.builder;
  return sum(builder, larger(builder, x, scalar(0)), product(builder, smaller(builder, x, scalar(0)), slope));
}

Value batch_norm(Call& call) {
  if (call.integer("training_mode", 0) != 0) refuse("it is in training mode; export the model for inference");
  const Value& x = call.input(0);
  const Dims& dims = dims_of(x);
  if (dims.size() < 2) refuse("its input has no channels");
  const Dims sizes(dims.begin() + 1, call.integer("spatial", 1) == 0 ? dims.end() : dims.begin() + 2);
  const auto parameter = [&](std::size_t index, const char* what) {
    return from_axis(call.parameter(index, what, sizes), 1, rank_of(x));
  };
  const double epsilon = call.real("epsilon", 1e-5);
  Builder& builder = call.builder;
  const Value slope =
      mapped(builder, {parameter(1, "scale"), parameter(4, "variance")},
             [=](double scale, double variance, double) { return scale / std::sqrt(variance + epsilon); });
  const Value offset = mapped(builder, {parameter(2, "bias"), parameter(3, "mean"), slope},
                              [](double bias, double mean, double scale) { return bias - mean * scale; });
  return sum(builder, product(builder, x, slope), offset);
}

Value converted(Builder& builder, Value value, bool to_integer) {
  auto* constant = std::get_if<Constant>(&value);
  if (to_integer && !(constant && constant->is_integer))
    value = mapped(builder, value, [](double x) { return std::trunc(x); });
  if (constant) std::get<Constant>(value).is_integer = to_integer;
  return value;
}

Value cast(Call& call) {
  constexpr int kBool = 9;
  const std::int64_t code = call.integer("to", 0);
  if (!number_type(code).decode) refuse("its data type, number {}, is not supported", code);
  const Value& x = call.input(0);
  return converted(call.builder,
                   code == kBool ? mapped(call.builder, x, [](double v) { return truth(v != 0); }) : x,
                   number_type(code).is_integer);
}

Value cast_like(Call& call) {
  return converted(call.builder, call.input(0), !call.varies(1) && call.constant(1, "model").is_integer);
}

Value modulo(Call& call) {
  const bool truncates = call.integer("fmod", 0) != 0;
  return mapped(call.builder, {call.input(0), call.input(1)}, [=](double a, double b, double) {
    return truncates ? std::fmod(a, b) : a - b * std::floor(a / b);
  });
}

Value where(Call& call) {
  return mapped(call.builder, {call.input(0), call.input(1), call.input(2)},
                [](double condition, double a, double b) { return condition != 0 ? a : b; });
}

Value mean(Call& call) {
  return quotient(call.builder, accumulating(sum)(call), scalar(static_cast<double>(call.inputs.size())));
}

Value dropout(Call& call) {
  if (call.has(2) && number_of(call.constant(2, "training mode")) != 0)
    refuse("it is in training mode; export the model for inference");
  return call.input(0);
}

}  // namespace

Operators elementwise_operators() {
  return {
      {"Add", accumulating(sum)},
      {"Sum", accumulating(sum)},
      {"Sub", accumulating(difference)},
      {"Mul", accumulating(product)},
      {"Div", accumulating(quotient)},
      {"Max", accumulating(larger)},
      {"Min", accumulating(smaller)},
      {"Mean", mean},
      {"BatchNormalization", batch_norm},
      {"Neg", [](Call& call) { return product(call.builder, call.input(0), listed({}, {-1}, true)); }},
      {"Relu", [](Call& call) { return larger(call.builder, call.input(0), scalar(0)); }},
      {"Clip", clip},
      {"PRelu", parametric_relu},
      {"Gelu", gelu},
      {"Shrink", shrink},
      {"ImageScaler", image_scaler},
      {"Sigmoid", unary(sigmoid)},
      {"Softplus", unary(softplus)},
      {"Tanh", unary(std::tanh)},
      {"Erf", unary(std::erf)},
      {"Exp", unary(std::exp)},
      {"Log", unary(std::log)},
      {"Sqrt", unary(std::sqrt)},
      {"Sin", unary(std::sin)},
      {"Cos", unary(std::cos)},
      {"Tan", unary(std::tan)},
      {"Asin", unary(std::asin)},
      {"Acos", unary(std::acos)},
      {"Atan", unary(std::atan)},
      {"Sinh", unary(std::sinh)},
      {"Cosh", unary(std::cosh)},
      {"Asinh", unary(std::asinh)},
      {"Acosh", unary(std::acosh)},
      {"Atanh", unary(std::atanh)},

      {"Abs", unary(std::fabs)},
      {"Floor", unary(std::floor)},
      {"Ceil", unary(std::ceil)},
      {"Round", unary(std::nearbyint)},
      {"Sign", unary([](double x) { return truth(x > 0) - truth(x < 0); })},
      {"Reciprocal", unary([](double x) { return 1 / x; })},
      {"Softsign", unary([](double x) { return x / (1 + std::abs(x)); })},
      {"Mish", unary([](double x) { return x * std::tanh(softplus(x)); })},
      {"HardSwish", unary([](double x) { return x * hard_sigmoid(x, 1.0 / 6, 0.5); })},
      {"HardSigmoid", with_alpha(hard_sigmoid, 0.2, "beta", 0.5)},
      {"Selu", with_alpha(selu, 1.6732632423543772, "gamma", 1.0507009873554805)},
      {"Elu", with_alpha([](double x, double a, double) { return selu(x, a, 1); }, 1)},
      {"Celu", with_alpha([](double x, double a, double) { return x > 0 ? x : a * std::expm1(x / a); }, 1)},
      {"LeakyRelu", with_alpha([](double x, double a, double) { return x < 0 ? a * x : x; }, 0.01)},
      {"ThresholdedRelu", with_alpha([](double x, double a, double) { return x > a ? x : 0; }, 1)},
      {"Swish", with_alpha([](double x, double a, double) { return x * sigmoid(a * x); }, 1)},
      {"Pow", binary(std::pow)},
      {"Mod", modulo},
      {"Equal", binary([](double a, double b) { return truth(a == b); })},
      {"Less", binary([](double a, double b) { return truth(a < b); })},
      {"LessOrEqual", binary([](double a, double b) { return truth(a <= b); })},
      {"Greater", binary([](double a, double b) { return truth(a > b); })},
      {"GreaterOrEqual", binary([](double a, double b) { return truth(a >= b); })},
      {"And", binary([](double a, double b) { return truth(a != 0 && b != 0); })},
      {"Or", binary([](double a, double b) { return truth(a != 0 || b != 0); })},
      {"Not", unary([](double x) { return truth(x == 0); })},
      {"Where", where},
      {"Cast", cast},
      {"CastLike", cast_like},
      {"Dropout", dropout},
      {"Identity", [](Call& call) { return call.input(0); }},
  };
}

}  // namespace hydrate::onnx_import
