#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "model/media/picture.hpp"

struct AVFrame;
struct SwsContext;

namespace hydrate {

// How a decoded frame is meant to be shown.
struct Presentation {
  int pixel_width = 1;  // a stored pixel's shape, as a ratio
  int pixel_height = 1;
  bool transposed = false;
  bool mirrored = false;  // both flips follow the transposition
  bool upside_down = false;
};

// Turns decoded frames into upright RGB pictures that are scaled to cover one size, and cut to it.
class Scaler {
 public:
  Scaler(int width, int height) : width_(width), height_(height) {}

  // Gives nothing for a size or a pixel format that FFmpeg cannot convert.
  std::optional<Picture> convert(const AVFrame& frame, const Presentation& presentation);

 private:
  struct Release {
    void operator()(SwsContext* context) const;
  };

  bool prepare(const AVFrame& frame, int scaled_width, int scaled_height);

  int width_;
  int height_;
  std::unique_ptr<SwsContext, Release> context_;
  std::array<int, 7> prepared_for_{};  // a stream may change its format between frames
  Bytes scaled_;
};

}  // namespace hydrate
