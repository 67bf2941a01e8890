#include "testbench/cosim/reference_check.hpp"

#include <array>

#include "model/kernels/elements.hpp"

namespace hydrate {

void ReferenceCheck::on_capture(std::int64_t frame, std::int64_t camera_frame) {
  if (findings_.diverged()) return;
  const FrameValues& values = frames_[frame] = reference_.compute(frame, camera_frame);
  findings_.compare("reference_values", places_.last_retired(Design::kPreEngine), true, capture_cycle_,
                    {"reference", elements_of(values.tensors[0], workload_.design.activation_bytes())},
                    {"model", captured_});
}

void ReferenceCheck::on_retirement(const Retirement& retirement) {
  const Place place = places_.retire(retirement.engine);
  const TaskInfo& task = workload_.program.tasks[place.tag];
  if (task.loads_tables || retirement.faults != 0 || findings_.diverged()) return;
  if (retirement.engine == Design::kPreEngine && alone_) {
    expect(retirement, place, true, frames_.at(place.frame).tensors[0]);
  } else if (retirement.engine == Design::kPreEngine) {
    captured_.assign(retirement.stored.begin(), retirement.stored.end());
    capture_cycle_ = retirement.cycle;
  } else if (retirement.engine == Design::kNnpeEngine) {
    // A band reaches to the next one, so together they cover the layer.
    const ByteView output = frames_.at(place.frame).tensors[task.layer + 1];
    const std::int64_t next = workload_.program.tasks[place.tag + 1].first_output;
    expect(retirement, place, false,
           output.first(next > 0 ? next : output.size()).subspan(task.first_output));
  } else if (task.projects) {
    const std::vector<std::uint32_t> sums =
        reference_.projection(frames_.at(place.frame).features[place.step]);
    findings_.compare("reference_values", place, true, retirement.cycle, {"reference", bytes_of(sums)},
                      {"model", retirement.stored});
  } else {
    check_head(retirement, place, frames_.at(place.frame));
    // The post-processor is at most two frames behind the classifier.
    if (retirement.engine == workload_.design.hd_engine()) frames_.erase(place.frame - 3);
  }
}

void ReferenceCheck::check_head(const Retirement& retirement, const Place& place, const FrameValues& values) {
  const WindowValues& window = values.window;
  if (retirement.engine == workload_.design.post_engine()) {
    const auto& [best, best_distance, second, second_distance] = window.ranking;
    const std::array words{static_cast<std::uint32_t>(place.frame), best, best_distance, second,
                           second_distance};
    return expect(retirement, place, true, bytes_of(words));
  }
  if (retirement.engine != workload_.design.hd_engine()) {
    return expect(retirement, place, true,
                  window.hidden[retirement.engine - Design::lstm_engine(0)][place.step]);
  }
  expect(retirement, place, false, window.encoded[place.step]);
  if (place.step != workload_.program.window - 1) return;
  if (place.frame >= workload_.training_frames) expect(retirement, place, true, bytes_of(window.distances));
  if (place.frame == workload_.training_frames - 1) expect(retirement, place, true, values.exemplar);
}

void ReferenceCheck::expect(const Retirement& retirement, const Place& place, bool stored,
                            ByteView expected) {
  const Bytes elements = elements_of(expected, element_bytes(workload_.design, retirement.engine));
  findings_.compare("reference_values", place, stored, retirement.cycle, {"reference", elements},
                    {"model", stored ? retirement.stored : retirement.computed});
}

}  // namespace hydrate
