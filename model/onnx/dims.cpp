#include "model/onnx/dims.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/base/error.hpp"

namespace hydrate::onnx_import {

std::int64_t count_of(std::span<const std::int64_t> dims) {
  if (dims.size() > kMostAxes) refuse("a tensor has {} axes, but may have {}", dims.size(), kMostAxes);
  std::int64_t count = 1;
  for (const std::int64_t size : dims) {
    if (size < 0) refuse("a tensor's size is negative: {}", fmt::join(dims, " x "));
    if (size > kMostElements / count)
      refuse("a tensor of {} has over {} elements", fmt::join(dims, " x "), kMostElements);
    count *= std::max<std::int64_t>(size, 1);
  }
  return std::ranges::count(dims, 0) > 0 ? 0 : count;
}

int axis_in(std::int64_t axis, std::int64_t rank) {
  if (axis < -rank || axis >= rank) refuse("there is no axis {} among {}", axis, rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Axes axes_in(const Dims& axes, std::int64_t rank) {
  if (rank > kMostAxes) refuse("a tensor has {} axes, but may have {}", rank, kMostAxes);
  Axes result;
  for (const std::int64_t given : axes) {
    const int axis = axis_in(given, rank);
    if (std::ranges::count(result, axis) > 0) refuse("axis {} is given twice", axis);
    result.push_back(axis);
  }
  return result;
}

Indices progression(std::int64_t count, std::int64_t first, std::int64_t step) {
  if (count < 0 || count > kLongestList)
    refuse("an axis has {} elements, but may have up to {}", count, kLongestList);
  Indices indices(count);
  for (std::int64_t i = 0; i < count; ++i) indices[i] = static_cast<int>(first + i * step);
  return indices;
}

Dims permuted(const Dims& dims, const Axes& order) {
  Dims result;
  for (const int axis : order) result.push_back(dims[axis]);
  return result;
}

Axes with_last(Axes order, int axis) {
  std::erase(order, axis);
  order.push_back(axis);
  return order;
}

Dims with_rank(Dims dims, std::size_t rank) {
  if (dims.size() < rank) dims.insert(dims.begin(), rank - dims.size(), 1);
  return dims;
}

Dims broadcast(const Dims& a, const Dims& b) {
  Dims result = with_rank(a, b.size());
  const Dims other = with_rank(b, a.size());
  for (std::size_t axis = 0; axis < result.size(); ++axis) {
    if (result[axis] == 1) result[axis] = other[axis];
    if (other[axis] != 1 && other[axis] != result[axis])
      refuse("the sizes {} and {} do not match", text_of(a), text_of(b));
  }
  count_of(result);
  return result;
}

Axes long_axes(const Dims& dims) {
  Axes axes = progression(std::ssize(dims));
  std::erase_if(axes, [&](int axis) { return dims[axis] == 1; });
  return axes;
}

std::string text_of(const Dims& dims) { return fmt::format("[{}]", fmt::join(dims, ", ")); }

}  // namespace hydrate::onnx_import
