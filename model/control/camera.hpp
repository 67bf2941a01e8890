#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "model/design/design.hpp"
#include "model/media/picture.hpp"
#include "model/timing/burst.hpp"

namespace hydrate {

// Sends a frame every period, a pixel a cycle, until its clip or its count of frames ends.
class Camera {
 public:
  // Without a clip, its frames are blank, and serve for timing.
  Camera(const Design& design, std::unique_ptr<FrameSource> clip, std::int64_t most_frames, Cycle period)
      : clip_(std::move(clip)),
        most_frames_(most_frames),
        period_(period),
        pixels_(std::int64_t{design.camera.width} * design.camera.height),
        upcoming_(fetch()) {}

  // One that sends nothing, for a network that is no video pipeline.
  explicit Camera(const Design& design) : Camera(design, nullptr, 0, 0) {}

  void start(Cycle first_pixel) { start_ = first_pixel; }
  bool started() const { return start_ != kNever; }
  Cycle next_cycle() const { return !started() || ended() ? kNever : start_ + sent_ * period_; }

  // Valid until the next call.
  ByteView send() {
    ++sent_;
    current_ = std::exchange(upcoming_, fetch()).value_or(Picture{});
    return current_.rgb;
  }

  bool ended() const { return !upcoming_; }
  std::int64_t sent() const { return sent_; }
  Cycle period() const { return period_; }
  Cycle last_pixel(std::int64_t frame) const { return start_ + frame * period_ + pixels_ - 1; }

 private:
  std::optional<Picture> fetch() {
    if (sent_ == most_frames_) return std::nullopt;
    return clip_ ? clip_->next() : Picture{};
  }

  std::unique_ptr<FrameSource> clip_;
  std::int64_t most_frames_;
  Cycle period_;
  std::int64_t pixels_;
  Cycle start_ = kNever;
  std::int64_t sent_ = 0;
  Picture current_;
  std::optional<Picture> upcoming_;
};

}  // namespace hydrate
