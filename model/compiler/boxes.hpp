// Parts of a nest of three loops: an output's rows, columns and channels, or a window's rows, taps and
// inputs.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/base/numbers.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

struct Interval {
  std::int64_t first = 0;
  std::int64_t count = 0;

  std::int64_t end() const { return first + count; }
  std::int64_t last() const { return end() - 1; }
  Interval within(const Interval& other) const {
    const std::int64_t from = std::max(first, other.first);
    return {from, std::max<std::int64_t>(0, std::min(end(), other.end()) - from)};
  }
  auto operator<=>(const Interval&) const = default;
};

using BoxSize = std::array<std::int64_t, 3>;
using LoopBox = std::array<Interval, 3>;

inline BoxSize box_size(const Shape& shape) { return {shape.height, shape.width, shape.channels}; }
inline BoxSize box_size(const LoopBox& box) { return {box[0].count, box[1].count, box[2].count}; }
inline LoopBox whole_box(const BoxSize& size) { return {{{0, size[0]}, {0, size[1]}, {0, size[2]}}}; }
inline std::int64_t volume(const BoxSize& size) { return size[0] * size[1] * size[2]; }

inline std::int64_t count_boxes(const BoxSize& whole, const BoxSize& size) {
  return ceil_div(whole[0], size[0]) * ceil_div(whole[1], size[1]) * ceil_div(whole[2], size[2]);
}

template <typename Visit>
void for_each_box(const LoopBox& whole, const BoxSize& size, const Visit& visit) {
  const auto each = [&](int loop, const auto& inner) {
    for (std::int64_t first = whole[loop].first; first < whole[loop].end(); first += size[loop])
      inner(Interval{first, size[loop]}.within(whole[loop]));
  };
  each(0, [&](Interval outer) {
    each(1, [&](Interval middle) { each(2, [&](Interval inner) { visit(LoopBox{outer, middle, inner}); }); });
  });
}

// A cut shares one loop out evenly, and keeps those inside it whole, so each box is one run in memory.
// Gives the first that `is_enough` accepts, from the fewest boxes to the most, or else a single element.
template <typename IsEnough>
BoxSize first_cut(BoxSize size, const IsEnough& is_enough) {
  for (std::int64_t& length : size) {
    for (const std::int64_t whole = length; length > 1;
         length = ceil_div(whole, ceil_div(whole, length - 1))) {
      if (is_enough(size)) return size;
    }
  }
  is_enough(size);
  return size;
}

}  // namespace hydrate
