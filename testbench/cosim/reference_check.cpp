#include "testbench/cosim/reference_check.hpp"

#include <array>

namespace hydrate {
namespace {

ByteView as_bytes(std::span<const std::uint32_t> words) {
  return {reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()};
}

}  // namespace

ReferenceCheck::ReferenceCheck(const Network& network, const Workload& workload,
                               std::unique_ptr<FrameSource> clip, Findings& findings)
    : network_(network),
      workload_(workload),
      clip_(std::move(clip)),
      findings_(findings),
      places_(network, workload.design, workload.program, workload.training_frames),
      reference_(network),
      exemplar_(network.classifier.dimensions) {}

void ReferenceCheck::on_capture(std::int64_t camera_frame) {
  Picture picture;
  for (; frames_read_ <= camera_frame; ++frames_read_) picture = clip_->next().value_or(Picture{});
  Frame frame{reference_.tensors(picture)};
  if (features_.empty()) features_.assign(network_.window, frame.tensors.back());
  features_.erase(features_.begin());
  features_.push_back(frame.tensors.back());
  frame.window = reference_.window(features_);
  if (workload_.training_frames > 0) apply_training(frame.window);
  ++frames_captured_;

  findings_.compare("reference_values", places_, capture_place_, true, capture_cycle_,
                    {"reference", frame.tensors[0]}, {"model", captured_});
  frames_.push_back(std::move(frame));
}

void ReferenceCheck::apply_training(WindowValues& window) {
  if (frames_captured_ < workload_.training_frames) {
    for (const Bytes& encoded : window.encoded) exemplar_.add(encoded);
    return;
  }
  const Bytes exemplar = exemplar_.result();
  window.distances.push_back(0);
  for (const Bytes& encoded : window.encoded) window.distances.back() += hamming_distance(encoded, exemplar);
  window.ranking = rank_classes(window.distances);
}

void ReferenceCheck::on_retirement(const Retirement& retirement) {
  const TaskInfo& task = workload_.program.tasks[retirement.tag];
  if (task.loads_tables) return;
  const Place place = places_.next(retirement.engine, retirement.tag);
  if (retirement.engine == Design::kPreEngine) {
    captured_.assign(retirement.stored.begin(), retirement.stored.end());
    capture_place_ = place;
    capture_cycle_ = retirement.cycle;
    return;
  }
  const Frame& frame = frames_.at(place.frame - (frames_captured_ - std::ssize(frames_)));
  if (retirement.engine == Design::kNnpeEngine) {
    // A band reaches to the next one, so together they cover the layer.
    const ByteView output = frame.tensors[task.layer + 1];
    const std::int64_t next = workload_.program.tasks[retirement.tag + 1].first_output;
    expect(retirement, place, false,
           output.first(next > 0 ? next : output.size()).subspan(task.first_output));
    return;
  }
  check_head(retirement, place, frame.window);
  if (retirement.engine != workload_.design.post_engine()) return;
  while (frames_captured_ - std::ssize(frames_) <= place.frame) frames_.pop_front();
}

void ReferenceCheck::check_head(const Retirement& retirement, const Place& place,
                                const WindowValues& window) {
  if (retirement.engine == workload_.design.post_engine()) {
    const auto& [best, best_distance, second, second_distance] = window.ranking;
    const std::array words{static_cast<std::uint32_t>(place.frame), best, best_distance, second,
                           second_distance};
    return expect(retirement, place, true, as_bytes(words));
  }
  if (retirement.engine != workload_.design.hd_engine()) {
    return expect(retirement, place, true,
                  window.hidden[retirement.engine - Design::lstm_engine(0)][place.step]);
  }
  expect(retirement, place, false, window.encoded[place.step]);
  if (place.step != network_.window - 1) return;
  if (place.frame >= workload_.training_frames) expect(retirement, place, true, as_bytes(window.distances));
  if (place.frame == workload_.training_frames - 1) expect(retirement, place, true, exemplar_.result());
}

void ReferenceCheck::expect(const Retirement& retirement, const Place& place, bool stored,
                            ByteView expected) {
  findings_.compare("reference_values", places_, place, stored, retirement.cycle, {"reference", expected},
                    {"model", stored ? retirement.stored : retirement.computed});
}

}  // namespace hydrate
