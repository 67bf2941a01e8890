#pragma once

#include <cstdint>

#include "model/kernels/geometry.hpp"

namespace hydrate {

// Calls take(tap, offset of its pixel in the input) for each tap of one window. The offset is negative in the
// padding.
template <typename Take>
[[gnu::always_inline]] inline void for_each_tap(const Geometry& geometry, std::int64_t pixel,
                                                const Take& take) {
  const Shape& in = geometry.input;
  const Window& window = geometry.window;
  const std::int64_t top = pixel / geometry.output.width * window.stride_y - window.pad_top;
  const std::int64_t left = pixel % geometry.output.width * window.stride_x - window.pad_left;
  std::int64_t tap = 0;
  for (std::int64_t y = top; y < top + window.reach_y(); y += window.dilation_y) {
    for (std::int64_t x = left; x < left + window.reach_x(); x += window.dilation_x) {
      const bool inside = y >= 0 && y < in.height && x >= 0 && x < in.width;
      take(tap++, inside ? (y * in.width + x) * in.channels : -1);
    }
  }
}

// The taps of one window that are not in the padding.
inline int taps_inside(const Geometry& geometry, std::int64_t pixel) {
  int count = 0;
  for_each_tap(geometry, pixel,
               [&](std::int64_t /*tap*/, std::int64_t offset) { count += offset >= 0 ? 1 : 0; });
  return count;
}

}  // namespace hydrate
