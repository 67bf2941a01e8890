// The quantisers of QONNX, as Brevitas exports them.
#include <algorithm>
#include <cmath>
#include <map>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/onnx/arithmetic.hpp"
#include "model/onnx/call.hpp"

namespace hydrate::onnx_import {
namespace {

using Rounding = double (*)(double);

double bipolar(double x) { return x >= 0 ? 1 : -1; }

Rounding rounding_named(const std::string& mode) {
  static const std::map<std::string, Rounding> kModes{
      {"round", std::nearbyint},
      {"halfeven", std::nearbyint},
      {"halfup", std::round},
      {"halfdown", [](double x) { return std::copysign(std::ceil(std::abs(x) - 0.5), x); }},
      {"ceil", std::ceil},
      {"floor", std::floor},
      {"up", [](double x) { return std::copysign(std::ceil(std::abs(x)), x); }},
      {"down", std::trunc}};
  const auto found = kModes.find(plain_name(mode));
  if (found == kModes.end()) refuse("its rounding mode, {}, is unknown", mode);
  return found->second;
}

Value bipolar_quant(Call& call) {
  return product(call.builder, mapped(call.builder, call.input(0), bipolar), call.constant(1, "scale"));
}

Value integer_quant(Call& call) {
  const Rounding rounding = rounding_named(call.text("rounding_mode", "ROUND"));
  const bool is_signed = call.integer("signed", 1) != 0, is_narrow = call.integer("narrow", 0) != 0;
  const double bits = number_of(call.constant(3, "bit width"));
  if (!(bits >= 1 && bits <= 32)) refuse("its bit width, {}, is not from 1 to 32", bits);
  const double levels = std::exp2(bits), left_out = is_narrow ? 1 : 0;
  const double least = is_signed ? left_out - levels / 2 : 0;
  const double most = is_signed ? levels / 2 - 1 : levels - 1 - left_out;

  Builder& builder = call.builder;
  const Constant &scale = call.constant(1, "scale"), &zero_point = call.constant(2, "zero point");
  const Value steps = sum(builder, quotient(builder, call.input(0), scale), zero_point);
  const Value rounded = mapped(builder, steps, [=](double x) {
    const double single =
        static_cast<float>(x);  // so that a tie falls as it does in the file's own precision
    return is_signed && bits == 1 ? bipolar(single) : rounding(std::clamp(single, least, most));
  });
  return product(builder, difference(builder, rounded, zero_point), scale);
}

}  // namespace

Operators qonnx_operators() {
  Operators all;
  for (const std::string domain : {"qonnx.custom_op.general.", "finn.custom_op.general.", "onnx.brevitas."}) {
    all[domain + "BipolarQuant"] = bipolar_quant;
    all[domain + "Quant"] = all[domain + "IntQuant"] = integer_quant;
  }
  return all;
}

}  // namespace hydrate::onnx_import
