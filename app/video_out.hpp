// The post-processor's picture: what the camera sent, with each frame's class and latency on it.
#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <string>

#include "model/control/measurement.hpp"
#include "model/design/design.hpp"
#include "model/media/video_writer.hpp"
#include "model/network/network.hpp"

namespace hydrate {

class VideoOut {
 public:
  VideoOut(const std::filesystem::path& file, const Design& design, const Network& network,
           std::unique_ptr<FrameSource> clip, int training_frames);

  // The clip, for the camera. It can be played once.
  std::unique_ptr<FrameSource> play();

  void add(std::int64_t frame, const FrameOutputs& outputs);
  void publish();

 private:
  class Tap;
  void write_next(const std::string& left, const std::string& right);
  void pass_unclassified(std::int64_t until);

  const Design& design_;
  const Network& network_;
  std::unique_ptr<FrameSource> clip_;
  int training_frames_;
  VideoWriter writer_;
  std::deque<Picture> waiting_;  // for their results
  std::int64_t written_ = 0;
};

}  // namespace hydrate
