#pragma once

#include <compare>
#include <cstdint>

namespace hydrate {

// Activations are stored row by row, with a pixel's channels adjacent (NHWC).
struct Shape {
  int height = 1;
  int width = 1;
  int channels = 1;

  std::int64_t pixels() const { return std::int64_t{height} * width; }
  std::int64_t elements() const { return pixels() * channels; }
  auto operator<=>(const Shape&) const = default;
};

// A sliding window. The padding below and to the right is whatever the output's shape calls for.
struct Window {
  int height = 1;
  int width = 1;
  int stride_y = 1;
  int stride_x = 1;
  int pad_top = 0;
  int pad_left = 0;
  int dilation_y = 1;  // from one of its taps to the next
  int dilation_x = 1;

  int reach_y() const { return (height - 1) * dilation_y + 1; }
  int reach_x() const { return (width - 1) * dilation_x + 1; }
  auto operator<=>(const Window&) const = default;
};

// All that places a layer's outputs over its inputs. The input may have rows and columns that no
// window reaches.
struct Geometry {
  Shape input;
  Shape output;
  Window window;
  std::uint8_t pad_value = 0;
  int groups = 1;  // equal shares of the channels; an output sees the inputs of its own

  std::int64_t weights_per_output() const {
    return std::int64_t{window.height} * window.width * (input.channels / groups);
  }
  auto operator<=>(const Geometry&) const = default;
};

}  // namespace hydrate
