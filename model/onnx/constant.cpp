#include "model/onnx/constant.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/base/error.hpp"

namespace hydrate::onnx_import {
namespace {

constexpr int kFewElements = 64;  // are worked out at once, which keeps shape arithmetic shallow
constexpr int kMostCost = 256;

Dims strides_of(const Dims& dims) {
  Dims strides(dims.size(), 1);
  for (std::size_t axis = dims.size(); axis > 1; --axis)
    strides[axis - 2] = strides[axis - 1] * dims[axis - 1];
  return strides;
}

Constant strided(const Constant& source, const Dims& dims, const Dims& strides) {
  return derived(dims, {&source, 1}, [=](std::int64_t index) {
    std::int64_t offset = 0;
    for (std::size_t axis = dims.size(); axis-- > 0; index /= dims[axis])
      offset += index % dims[axis] * strides[axis];
    return source[offset];
  });
}

}  // namespace

Constant computed(Dims dims, Constant::Reader reader) {
  count_of(dims);
  return {std::move(dims), std::make_shared<const Constant::Reader>(std::move(reader))};
}

Constant listed(Dims dims, std::vector<double> numbers, bool is_integer) {
  Constant constant = computed(std::move(dims),
                               [numbers = std::move(numbers)](std::int64_t index) { return numbers[index]; });
  constant.is_integer = is_integer;
  return constant;
}

Constant scalar(double number) { return listed({}, {number}); }

Constant absent(Dims dims, std::string why) {
  count_of(dims);
  return {.dims = std::move(dims), .absence = std::move(why)};
}

Constant derived(Dims dims, std::span<const Constant> sources, Constant::Reader reader) {
  const auto missing = std::ranges::find_if(sources, &Constant::is_absent);
  if (missing != sources.end()) return absent(std::move(dims), missing->absence);
  Constant result = computed(std::move(dims), std::move(reader));
  if (count_of(result.dims) <= kFewElements) {
    result = listed(result.dims, numbers_of(result));
  } else {
    for (const Constant& source : sources) result.cost += source.cost;
    if (result.cost > kMostCost) refuse("its constant takes over {} steps to work out", kMostCost);
  }
  result.is_integer = std::ranges::all_of(sources, &Constant::is_integer);
  result.is_filler = std::ranges::all_of(sources, &Constant::is_filler);
  return result;
}

Constant transposed(const Constant& constant, const Axes& order) {
  return strided(constant, permuted(constant.dims, order), permuted(strides_of(constant.dims), order));
}

Constant selected(const Constant& constant, int axis, const Indices& indices) {
  Dims dims = constant.dims;
  const std::int64_t inner = strides_of(dims)[axis], size = std::exchange(dims[axis], std::ssize(indices));
  return derived(dims, {&constant, 1}, [=](std::int64_t index) {
    const std::int64_t row = index / inner, source = indices[row % std::ssize(indices)];
    return source < 0 ? 0 : constant[(row / std::ssize(indices) * size + source) * inner + index % inner];
  });
}

Constant expanded(const Constant& constant, const Dims& dims) {
  if (constant.dims == dims) return constant;
  const Dims own = with_rank(constant.dims, dims.size());
  Dims strides = strides_of(own);
  for (std::size_t axis = 0; axis < own.size(); ++axis) {
    if (own[axis] == 1) strides[axis] = 0;
  }
  return strided(constant, dims, strides);
}

Constant joined(const std::vector<Constant>& parts, int axis, const Dims& dims) {
  const std::int64_t inner = strides_of(dims)[axis], length = inner * dims[axis];
  return derived(dims, parts, [=](std::int64_t index) {
    std::int64_t rest = index % length;
    auto part = parts.begin();
    for (; rest >= part->dims[axis] * inner; ++part) rest -= part->dims[axis] * inner;
    return (*part)[index / length * part->dims[axis] * inner + rest];
  });
}

std::vector<double> numbers_of(const Constant& constant) {
  if (constant.is_absent()) refuse("it needs the values of a constant, but {}", constant.absence);
  std::vector<double> numbers;
  for (const int index : progression(count_of(constant.dims))) numbers.push_back(constant[index]);
  return numbers;
}

double number_of(const Constant& constant) {
  if (count_of(constant.dims) != 1) refuse("it needs one number, but has {}", text_of(constant.dims));
  return numbers_of(constant).front();
}

std::int64_t integer_of(double number) {
  constexpr double kLargest = 0x1p40;
  return std::isnan(number) ? 0 : static_cast<std::int64_t>(std::clamp(number, -kLargest, kLargest));
}

Dims integers_of(const std::vector<double>& numbers) {
  Dims integers(numbers.size());
  std::ranges::transform(numbers, integers.begin(), integer_of);
  return integers;
}

}  // namespace hydrate::onnx_import
