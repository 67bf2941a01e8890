#include "testbench/cosim/reference_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/kernels/elements.hpp"
#include "model/network/moves.hpp"

namespace hydrate {

void ReferenceCheck::on_memory_write(Address address, ByteView bytes, Cycle /*cycle*/) {
  if (!network_.is_video_pipeline() && address == workload_.program.frames.base)
    captured_ = values_of(bytes, workload_.design.activation_bytes());
}

void ReferenceCheck::on_capture(std::int64_t frame, std::int64_t camera_frame) {
  if (findings_.diverged()) return;
  if (!network_.is_video_pipeline()) {
    frames_.clear();
    frames_[frame] = reference_.compute_from(frame, captured_);
    return;
  }
  const FrameValues& values = frames_[frame] = reference_.compute(frame, camera_frame);
  findings_.compare("reference_values", places_.last_retired(Design::kPreEngine), true, capture_cycle_,
                    {"reference", elements_of(values.tensors[0], workload_.design.activation_bytes())},
                    {"model", captured_});
}

void ReferenceCheck::on_retirement(const Retirement& retirement) {
  const Place place = places_.retire(retirement.engine);
  const TaskInfo& task = workload_.program.tasks[place.tag];
  last_retirement_ = retirement.cycle;
  if (task.loads_tables || retirement.faults != 0 || findings_.diverged()) return;
  if (retirement.engine == Design::kPreEngine && alone_) {
    expect(retirement, place, true, frames_.at(place.frame).tensors[0]);
  } else if (retirement.engine == Design::kPreEngine) {
    captured_.assign(retirement.stored.begin(), retirement.stored.end());
    capture_cycle_ = retirement.cycle;
  } else if (retirement.engine == Design::kNnpeEngine) {
    const ByteView output = frames_.at(place.frame).tensors[task.layer + 1];
    Bytes part(task.part.count());
    task.part.for_each_run([&](std::int64_t element, std::int64_t packed, std::int64_t length) {
      std::copy_n(&output[element], length, &part[packed]);
    });
    expect(retirement, place, false, part);
  } else if (!network_.is_video_pipeline() && retirement.engine < workload_.design.hd_engine()) {
    check_step(retirement, place, frames_.at(place.frame));
  } else if (task.projects) {
    expect_projection(retirement, place, network_.lstm.front(), frames_.at(place.frame).features[place.step]);
  } else {
    check_head(retirement, place, frames_.at(place.frame));
    // The post-processor is at most two frames behind the classifier.
    if (retirement.engine == workload_.design.hd_engine()) frames_.erase(place.frame - 3);
  }
}

void ReferenceCheck::check_outputs(std::int64_t frame, const FrameOutputs& outputs) {
  for (const auto& [id, bytes] : outputs.tensors) {
    if (findings_.diverged()) return;
    const Bytes& expected = frames_.at(frame).tensors[id];
    const auto [ours, theirs] = std::ranges::mismatch(expected, bytes);
    findings_.count("reference_values", std::ssize(expected));
    if (ours == expected.end()) continue;
    findings_.add(last_retirement_,
                  fmt::format("frame {}, output {} in memory, element {}: reference {}, model {}", frame,
                              network_.layers[id - 1].name, ours - expected.begin(), *ours, *theirs));
  }
}

// Of a graph's LSTM layer.
void ReferenceCheck::check_step(const Retirement& retirement, const Place& place, const FrameValues& values) {
  if (place.step == kNoStep) return;
  const TaskInfo& task = workload_.program.tasks[place.tag];
  const Layer& layer = network_.layers[task.layer];
  const auto row = [&](TensorId id, int length) {
    const ByteView rows = values.tensors[id];
    return rows.subspan(rows.size() / layer.output.shape.height * row_of_step(layer, place.step), length);
  };
  if (task.projects)
    return expect_projection(retirement, place, layer.cell, row(layer.input, layer.cell.inputs));
  expect(retirement, place, true, row(task.layer + 1, layer.cell.hidden));
}

void ReferenceCheck::expect_projection(const Retirement& retirement, const Place& place,
                                       const LstmLayer& layer, ByteView input) {
  const std::vector<std::uint32_t> sums = projection_of(layer, input);
  findings_.compare("reference_values", place, true, retirement.cycle, {"reference", bytes_of(sums)},
                    {"model", retirement.stored});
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
