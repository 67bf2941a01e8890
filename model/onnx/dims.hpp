// The sizes of an ONNX value, whose elements are counted row by row.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace hydrate::onnx_import {

using Dims = std::vector<std::int64_t>;
using Axes = std::vector<int>;
using Indices = std::vector<int>;  // may hold Sources::kPadding, which stands for a zero

constexpr int kMostAxes = 12;
constexpr std::int64_t kMostElements = 1 << 30;
constexpr std::int64_t kLongestList = 1 << 22;  // of indices or numbers that is written out

// Refuses sizes that are negative or too large.
std::int64_t count_of(std::span<const std::int64_t> dims);

// Counts a negative axis from the end.
int axis_in(std::int64_t axis, std::int64_t rank);
Axes axes_in(const Dims& axes, std::int64_t rank);

// first, first + step, ...
Indices progression(std::int64_t count, std::int64_t first = 0, std::int64_t step = 1);

Dims permuted(const Dims& dims, const Axes& order);
Axes with_last(Axes order, int axis);
Dims with_rank(Dims dims, std::size_t rank);  // by leading ones
Dims broadcast(const Dims& a, const Dims& b);
Axes long_axes(const Dims& dims);  // those of another size than 1

std::string text_of(const Dims& dims);

}  // namespace hydrate::onnx_import
