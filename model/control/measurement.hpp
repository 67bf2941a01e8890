// What a run has shown. docs/timing.md defines latency and frame rate.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/interface/activity.hpp"
#include "model/interface/operands.hpp"
#include "model/kernels/stream.hpp"

namespace hydrate {

struct FrameResult {
  std::int64_t frame = 0;  // the camera's number for it, or the sample's
  Cycle latency = 0;       // from its last pixel, or its being in memory, to its last interrupt
  Cycle interrupted = 0;
  std::optional<Ranking> ranking;  // absent without values, or without a classifier
};

// What the software reads from memory for one result.
struct FrameOutputs {
  std::map<int, Bytes> tensors;          // by TensorId; a video pipeline has none
  std::vector<std::uint32_t> distances;  // to each class
  Cycle latency = 0;
  std::vector<float> forecast;  // a forecaster's outputs
  Bytes sample;                 // that a stream's outputs are for
};
using OutputListener = std::function<void(std::int64_t frame, const FrameOutputs& outputs)>;

// One line of the per-layer table: a CNN layer, an LSTM layer, or another block's one task.
struct TaskActivity {
  std::string name;
  int engine = 0;
  Activity activity;                 // summed over all frames
  std::optional<Operands> operands;  // of a layer with weights, where values were computed
  int tag = 0;                       // of its first descriptor
  double real_weights = 1;           // as in TaskInfo
};

// A fault that the software has found in a status register, and recovered from.
struct FaultReport {
  Cycle cycle = 0;            // in which it was read
  std::optional<int> engine;  // none for a reset, which they all report
  std::uint32_t status = 0;
  bool operator==(const FaultReport&) const = default;
};

struct Measurement {
  bool one_at_a_time = false;       // no frames overlapped, since the network is no video pipeline
  std::int64_t frames = 0;          // that went through the pipeline, training frames included
  std::int64_t dropped_frames = 0;  // that came while the pre-processor had no buffer, or that a fault cost
  Cycle cycles = 0;                 // from reset to the end of the run
  Cycle frame_period = 0;           // of the camera, in this run
  Cycle shortest_period = 0;        // that the design sustains; gives max_fps
  std::int64_t period_frames = 1;  // that those two periods span: a stream's frame may take only a few cycles
  std::int64_t clipped_inputs = 0;   // beyond the format of fixed lanes
  std::vector<FrameResult> results;  // of the classified frames
  std::vector<FaultReport> faults;
  std::vector<TaskActivity> tasks;             // loading tables before the first frame is left out
  std::optional<std::uint64_t> output_digest;  // of features, distances and results; absent without values
  Bytes trained_exemplar;                      // empty unless the run trained one
};

}  // namespace hydrate
