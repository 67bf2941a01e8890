#include "app/simulation.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "model/control/timing_system.hpp"
#include "model/media/clips.hpp"
#include "model/network/reference.hpp"
#include "testbench/cosim/axi_slave.hpp"
#include "testbench/cosim/reference_check.hpp"
#include "testbench/cosim/scoreboard.hpp"
#include "testbench/cosim/system.hpp"

namespace hydrate {
namespace {

Cycle camera_period(const Design& design, Cycle shortest) {
  if (design.camera.fps == 0) return shortest;
  const Cycle period = std::llround(design.clock_mhz * 1e6 / design.camera.fps);
  const Cycle pixels = Cycle{design.camera.width} * design.camera.height;
  if (period < pixels) {
    refuse("camera.fps = {} is too high: at a pixel a cycle, the camera can send {:.1f} frames a second",
           design.camera.fps, design.clock_mhz * 1e6 / static_cast<double>(pixels));
  }
  return period;
}

// The sign of the task's first weight changes, and its size becomes 64.
Program with_changed_weight(Program program, const std::string& layer) {
  std::vector<std::string> names;
  for (const TaskInfo& task : program.tasks) {
    if (!task.first_weight) continue;
    names.push_back(task.name);
    if (task.name != layer) continue;
    const Address address = *task.first_weight;
    Segment& segment = *std::ranges::find_if(program.image, [&](const Segment& candidate) {
      return address >= candidate.address && address < candidate.address + std::ssize(candidate.bytes);
    });
    std::uint8_t& codes = segment.bytes[address - segment.address];
    codes = (codes ^ 8U) | 7U;
    return program;
  }
  refuse("no layer '{}' has weights; the nearest is '{}'", layer, nearest(layer, names));
}

// Tells how far a run has come.
class FrameCounter : public Observer {
 public:
  FrameCounter(const Progress& progress, std::int64_t total) : progress_(progress), total_(total) {}
  void on_capture(std::int64_t camera_frame) override { frame_ = camera_frame; }
  void on_retirement(const Retirement& /*retirement*/) override {
    progress_("simulating frames", frame_, total_);
  }

 private:
  const Progress& progress_;
  std::int64_t total_;
  std::int64_t frame_ = 0;
};

class Run {
 public:
  Run(const Design& design, const Network& network, const RunRequest& request, const Progress& progress)
      : design_(design),
        network_(network),
        request_(request),
        with_values_(
            request.simulator == Simulator::kCosim || !request.rtl_blocks.empty() ||
            (request.simulator == Simulator::kTlm && request.with_values && design.computes_values())),
        frames_(request.frames.value_or(request.video ? 0 : kDefaultFrames + request.training_frames)),
        counter_(progress, frames_) {}

  RunResult perform(const Progress& progress) {
    auto began = std::chrono::steady_clock::now();
    const Program program = compile(network_, design_, with_values_ && design_.computes_values());
    Workload workload{design_, program, with_values_, request_.training_frames};
    const auto first = request_.video || with_values_ ? clip()->next() : std::nullopt;
    const auto [shortest, start_up] = find_pace(design_, program);
    period_ = camera_period(design_, shortest);
    patience_ = 2 * (std::max(period_, shortest) + start_up);

    const auto compiling = std::chrono::steady_clock::now();
    const bool cosim = request_.simulator == Simulator::kCosim;
    const std::set<std::string> all{"all"};
    const RtlParts rtl =
        build_parts(design_, cosim && request_.rtl_blocks.empty() ? all : request_.rtl_blocks, progress);
    began += std::chrono::steady_clock::now() - compiling;

    if (with_values_ && first) workload.warm_features = features_of(network_, *first);
    RunResult result = cosim                                      ? compare(workload, rtl)
                       : request_.simulator == Simulator::kTiming ? time(workload)
                                                                  : simulate(workload, rtl);
    result.measurement.shortest_period = shortest;
    result.host_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    return result;
  }

 private:
  std::unique_ptr<FrameSource> clip() const {
    const auto& [width, height, fps] = design_.camera;
    if (request_.video) return open_video(*request_.video, width, height);
    return with_values_ ? generated_clip(width, height) : nullptr;
  }

  Camera camera() const {
    return {design_, clip(), frames_ > 0 ? frames_ : std::numeric_limits<std::int64_t>::max(), period_};
  }

  RunResult time(const Workload& workload) {
    Camera source = camera();
    Observers observers;
    observers.add(counter_);
    return {run_timing(workload, source, observers)};
  }

  RunResult simulate(const Workload& workload, const RtlParts& rtl) {
    System system("system", workload, camera(), rtl, request_.plain_memory, patience_);
    system.observers().add(counter_);
    run_simulation();
    if (!system.platform().finished()) {
      throw ToolError("the system has stopped making progress: " + system.platform().flow().unfinished());
    }
    return {system.platform().flow().measurement()};
  }

  RunResult compare(const Workload& workload, const RtlParts& rtl) {
    const Faults& faults = request_.faults;
    const Program faulty =
        faults.change_weight_of ? with_changed_weight(workload.program, *faults.change_weight_of) : Program{};
    const Workload rtl_workload{design_, faults.change_weight_of ? faulty : workload.program, true,
                                workload.training_frames, workload.warm_features};
    System model("model", workload, camera(), {}, request_.plain_memory, patience_);
    System hardware("rtl", rtl_workload, camera(), rtl, request_.plain_memory, patience_);
    hardware.platform().dram.late_burst = faults.delay_burst;

    Verdict verdict;
    Findings findings(verdict);
    Scoreboard scoreboard(design_, {network_, design_, workload.program, workload.training_frames}, findings);
    ReferenceCheck reference(network_, workload, clip(), findings);
    model.observers().add(scoreboard.model());
    model.observers().add(reference);
    hardware.observers().add(scoreboard.rtl());
    hardware.observers().add(counter_);
    run_simulation();

    if (!hardware.platform().finished()) {
      findings.fail("the RTL has stopped making progress: " + hardware.platform().flow().unfinished());
    }
    scoreboard.finish();
    verdict.rtl_cycles = hardware.platform().flow().measurement().cycles;
    if (faults.delay_burst && *faults.delay_burst >= verdict.compared["bursts"] && verdict.mismatches == 0) {
      refuse("there is no burst {} to delay: the run has {}", *faults.delay_burst,
             verdict.compared["bursts"]);
    }
    return {model.platform().flow().measurement(), verdict};
  }

  const Design& design_;
  const Network& network_;
  const RunRequest& request_;
  bool with_values_;
  std::int64_t frames_;  // 0 for a whole video
  FrameCounter counter_;
  Cycle period_ = 0;
  Cycle patience_ = 0;
};

}  // namespace

RunResult simulate(const Design& design, const Network& network, const RunRequest& request,
                   const Progress& progress) {
  return Run(design, network, request, progress).perform(progress);
}

}  // namespace hydrate
