#pragma once

#include <optional>

#include "model/base/numbers.hpp"

namespace hydrate {

struct Picture {
  int width = 0;
  int height = 0;
  Bytes rgb;  // row by row, three bytes a pixel
};

// By the weights of ITU-R BT.601, which leave a grey pixel as it is.
constexpr std::uint8_t grey_of(const std::uint8_t* rgb) {
  return static_cast<std::uint8_t>((77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8);
}

// A clip, read a frame at a time. All its frames have one size.
class FrameSource {
 public:
  virtual ~FrameSource() = default;
  virtual std::optional<Picture> next() = 0;
  // Passes over a frame, and says whether there was one.
  virtual bool skip() { return next().has_value(); }
  // In frames a second, if the clip states one.
  virtual std::optional<double> rate() const { return std::nullopt; }
};

}  // namespace hydrate
