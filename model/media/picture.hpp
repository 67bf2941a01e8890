#pragma once

#include <optional>

#include "model/base/numbers.hpp"

namespace hydrate {

struct Picture {
  int width = 0;
  int height = 0;
  Bytes rgb;  // row by row, three bytes a pixel
};

// A clip, read a frame at a time. All its frames have one size.
class FrameSource {
 public:
  virtual ~FrameSource() = default;
  virtual std::optional<Picture> next() = 0;
};

}  // namespace hydrate
