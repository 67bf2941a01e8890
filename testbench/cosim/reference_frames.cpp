#include "testbench/cosim/reference_frames.hpp"

#include <numeric>

#include "model/base/error.hpp"
#include "model/network/evaluation.hpp"

namespace hydrate {

FrameValues ReferenceFrames::compute(std::int64_t frame, std::int64_t camera_frame) {
  Picture picture;
  for (; frames_read_ <= camera_frame; ++frames_read_) {
    auto next = clip_->next();
    if (!next) refuse("there is no frame {}: the video has {}", camera_frame, frames_read_);
    picture = std::move(*next);
  }
  FrameValues values = compute_from(frame, frame_of(network_, picture));
  values.picture = std::move(picture);
  return values;
}

FrameValues ReferenceFrames::compute_from(std::int64_t frame, Bytes input) {
  constexpr int kFramesInFlight = 8;
  FrameValues values{.tensors = reference_.tensors(std::move(input))};
  if (!network_.has_classifier()) return values;
  features_[frame] = values.tensors.back();
  features_.erase(frame - network_.history() - 1 - kFramesInFlight);
  for (std::int64_t earlier = frame - network_.history(); earlier <= frame; earlier += network_.spacing) {
    values.features.push_back(earlier < 0 ? workload_.warm_features : features_.at(earlier));
  }
  values.window = reference_.window(values.features);
  if (workload_.training_frames > 0) apply_training(frame, values);
  return values;
}

std::vector<std::uint32_t> projection_of(const LstmLayer& layer, ByteView features) {
  std::vector<std::uint32_t> sums(kGates * layer.hidden);
  for (std::size_t row = 0; row < sums.size(); ++row) {
    sums[row] = std::inner_product(features.begin(), features.end(),
                                   &layer.weights[row * (layer.inputs + layer.hidden)], 0);
  }
  return sums;
}

void ReferenceFrames::apply_training(std::int64_t frame, FrameValues& values) {
  WindowValues& window = values.window;
  if (frame == 0) exemplar_ = Bundle(network_.classifier.dimensions);
  if (frame < workload_.training_frames) {
    for (const Bytes& encoded : window.encoded) exemplar_.add(encoded);
  }
  values.exemplar = exemplar_.result();
  window.distances.push_back(0);
  for (const Bytes& encoded : window.encoded)
    window.distances.back() += hamming_distance(encoded, values.exemplar);
  window.ranking = rank_classes(window.distances);
}

}  // namespace hydrate
