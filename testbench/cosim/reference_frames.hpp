#pragma once

#include <map>
#include <memory>

#include "model/control/control_flow.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/network/reference.hpp"

namespace hydrate {

struct FrameValues {
  Picture picture;
  std::vector<Bytes> tensors;
  std::vector<Bytes> features;  // of its window, oldest first
  WindowValues window;
  Bytes exemplar;  // trained on the frames so far
};

// The graph-level reference's values for each frame that enters the pipeline.
class ReferenceFrames {
 public:
  // `clip` gives the same frames as the camera's, if there is a camera.
  ReferenceFrames(const Network& network, const Workload& workload, std::unique_ptr<FrameSource> clip)
      : network_(network), workload_(workload), clip_(std::move(clip)), reference_(network) {}

  // The camera's frames only go forward. After a fault, the pipeline's may go back a few.
  FrameValues compute(std::int64_t frame, std::int64_t camera_frame);
  // From tensor 0.
  FrameValues compute_from(std::int64_t frame, Bytes input);

  const Network& network() const { return network_; }

 private:
  void apply_training(std::int64_t frame, FrameValues& values);

  const Network& network_;
  const Workload& workload_;
  std::unique_ptr<FrameSource> clip_;
  Reference reference_;
  std::int64_t frames_read_ = 0;
  std::map<std::int64_t, Bytes> features_;  // of recent frames
  Bundle exemplar_{0};
};

// An LSTM layer's products with its input.
std::vector<std::uint32_t> projection_of(const LstmLayer& layer, ByteView features);

inline ByteView bytes_of(std::span<const std::uint32_t> words) {
  return {reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()};
}

}  // namespace hydrate
