#pragma once

#include <algorithm>

#include "model/kernels/window_taps.hpp"

namespace hydrate {

// Copies one group's input values under an output pixel's window, in the order of the weights.
template <typename Value>
void gather_window(const Geometry& geometry, const Value* input, std::int64_t pixel, int group, float padding,
                   float* out) {
  const std::int64_t channels = geometry.input.channels / geometry.groups;
  for_each_tap(geometry, pixel, [&](std::int64_t tap, std::int64_t offset) {
    if (offset < 0) {
      std::fill_n(out + tap * channels, channels, padding);
    } else {
      std::copy_n(input + offset + group * channels, channels, out + tap * channels);
    }
  });
}

}  // namespace hydrate
