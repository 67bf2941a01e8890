#include "app/simulation.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "model/compiler/folding.hpp"
#include "model/control/operand_sampler.hpp"
#include "model/control/stream_flow.hpp"
#include "model/control/timing_system.hpp"
#include "model/media/clips.hpp"
#include "model/power/resources.hpp"
#include "testbench/cosim/layer_replay.hpp"
#include "testbench/cosim/reference_check.hpp"
#include "testbench/cosim/side_by_side.hpp"
#include "testbench/cosim/stream_reference.hpp"

namespace hydrate {
namespace {

// The weight's sign changes, and its size becomes 64.
void change_weight(LaneType type, std::uint8_t* weight) {
  if (shifts(type)) {
    *weight = (*weight ^ 8U) | 7U;
  } else if (type == LaneType::kInt8) {
    *weight = *weight >= 128 ? kLargestWeight : 256 - kLargestWeight;
  } else {
    const float changed = weight[3] >= 128 ? kLargestWeight : -kLargestWeight;
    std::memcpy(weight, &changed, sizeof changed);
  }
}

Program with_changed_weight(Program program, LaneType type, const std::string& layer) {
  std::vector<std::string> names;
  for (const TaskInfo& task : program.tasks) {
    if (!task.first_weight) continue;
    names.push_back(task.name);
    if (task.name != layer) continue;
    const Address address = *task.first_weight;
    Segment& segment = *std::ranges::find_if(program.image, [&](const Segment& candidate) {
      return address >= candidate.address && address < candidate.address + std::ssize(candidate.bytes);
    });
    change_weight(type, &segment.bytes[address - segment.address]);
    return program;
  }
  refuse("no layer '{}' has weights; the nearest is '{}'", layer, nearest(layer, names));
}

// Tells how far a run has come.
class FrameCounter : public Observer {
 public:
  FrameCounter(const Progress& progress, std::int64_t total) : progress_(progress), total_(total) {}
  void on_capture(std::int64_t /*frame*/, std::int64_t camera_frame) override { frame_ = camera_frame; }
  void on_retirement(const Retirement& /*retirement*/) override {
    progress_("simulating frames", frame_, total_);
  }

 private:
  const Progress& progress_;
  std::int64_t total_;
  std::int64_t frame_ = 0;
};

// Shows its first frame ahead of time, since a pipe cannot be opened twice.
class HeldClip : public FrameSource {
 public:
  explicit HeldClip(std::unique_ptr<FrameSource> clip) : clip_(std::move(clip)), first_(clip_->next()) {}
  Picture first() const { return first_.value_or(Picture{}); }
  std::optional<Picture> next() override {
    return first_ ? std::exchange(first_, std::nullopt) : clip_->next();
  }

 private:
  std::unique_ptr<FrameSource> clip_;
  std::optional<Picture> first_;
};

// The camera, the software and the observers of one system.
struct Side {
  explicit Side(Camera source) : camera(std::move(source)) {}

  Camera camera;
  Observers observers;
  std::unique_ptr<ControlFlow> flow;
};

std::int64_t default_frames(const Design& design, const Network& network, const RunRequest& request) {
  if (request.video) return 0;
  if (design.stream.enabled) return design.stream.batch;
  return (network.is_video_pipeline() ? kDefaultFrames : kDefaultSamples) + request.training_frames;
}

class Run {
 public:
  Run(const Design& design, const Network& network, const RunRequest& request, const Progress& progress)
      : design_(design),
        network_(network),
        request_(request),
        progress_(progress),
        cosim_(request.simulator == Simulator::kCosim),
        with_values_(request.simulator != Simulator::kTiming &&
                     (request.with_values || cosim_ || !request.rtl_blocks.empty())),
        frames_(request.frames.value_or(default_frames(design, network, request))),
        counter_(progress, frames_),
        program_(compile(network, design, with_values_)),
        workload_{design, program_, with_values_, request.training_frames} {
    if (with_values_ && !design.stream.enabled) sampler_.emplace(design, network, program_);
    if (design.stream.enabled && (request.only_layer || request.faults.change_weight_of))
      refuse("a stream's layers run together, so it takes neither --only nor --inject-weight");
  }

  RunResult perform() {
    network_.is_video_pipeline() ? prepare_pipeline() : prepare_samples();
    workload_.faults = {request_.faults.damage_descriptor, request_.faults.illegal_descriptor};
    if (request_.faults.change_weight_of)
      rtl_program_ = with_changed_weight(program_, design_.lane.type, *request_.faults.change_weight_of);

    const auto compiling = std::chrono::steady_clock::now();
    rtl_ = build_parts(
        design_, cosim_ && request_.rtl_blocks.empty() ? std::set<std::string>{"all"} : request_.rtl_blocks,
        request_.rtl, progress_);
    began_ += std::chrono::steady_clock::now() - compiling;

    RunResult result = request_.only_layer ? replay(*request_.only_layer) : cosim_ ? compare() : simulate();
    if (sampler_) sampler_->describe(result.measurement.tasks);
    if (network_.is_video_pipeline()) result.measurement.shortest_period = pace_.shortest_period;
    result.notes = notes_;
    result.host_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
    return result;
  }

 private:
  void prepare_pipeline() {
    first_clip_ = clip();
    if (first_clip_ && with_values_) {
      auto held = std::make_unique<HeldClip>(std::move(first_clip_));
      workload_.warm_features = features_of(network_, held->first());
      first_clip_ = std::move(held);
    }
    pace_ = find_pace(design_, program_, request_.training_frames > 0);
    period_ = camera_period();
  }

  // The run finds its own pace. Only RTL needs a trial first, to tell a long layer from a deadlock.
  void prepare_samples() {
    if (request_.video || with_values_) first_samples_ = open_input();
    if (first_samples_) notes_ = first_samples_->notes;
    if (design_.camera.fps > 0) period_ = stated_period();
    if (!cosim_ && request_.rtl_blocks.empty()) return;
    const Workload trial{design_, program_, false, std::min(request_.training_frames, 1)};
    Side side{Camera(design_)};
    const int frames = trial.training_frames + (design_.stream.enabled ? design_.stream.batch : 1);
    const auto flow = make_sample_flow(trial, network_, {.most = frames}, side.observers);
    run_timing(trial, *flow, side.camera, side.observers);
    pace_.first_result = flow->measurement().cycles + (frames - 1) * period_;
  }

  Cycle stated_period() const { return std::llround(design_.clock_mhz * 1e6 / design_.camera.fps); }

  Cycle camera_period() const {
    // Retimed RTL may be slower than the model, and must not drop a frame that the model takes.
    if (design_.camera.fps == 0)
      return pace_.shortest_period * (cosim_ && request_.check != Check::kCycles ? 2 : 1);
    const Cycle period = stated_period();
    const Cycle pixels = Cycle{design_.camera.width} * design_.camera.height;
    if (period < pixels) {
      refuse("camera.fps = {} is too high: at a pixel a cycle, the camera can send {:.1f} frames a second",
             design_.camera.fps, design_.clock_mhz * 1e6 / static_cast<double>(pixels));
    }
    return period;
  }

  std::unique_ptr<FrameSource> clip() {
    if (first_clip_ || !network_.is_video_pipeline()) return std::move(first_clip_);
    if (request_.pictures) return request_.pictures();
    const auto& [width, height, fps] = design_.camera;
    if (request_.video) return open_video(*request_.video, width, height);
    return with_values_ ? generated_clip(width, height) : nullptr;
  }

  std::unique_ptr<SampleSource> samples() {
    if (first_samples_ || !with_values_) return std::move(first_samples_);
    return open_input();
  }

  std::unique_ptr<SampleSource> open_input() const {
    return request_.samples ? request_.samples() : open_samples(network_, request_.video);
  }

  std::unique_ptr<Side> make_side(const Workload& workload) {
    const std::int64_t most = frames_ > 0 ? frames_ : std::numeric_limits<std::int64_t>::max();
    if (network_.is_video_pipeline()) {
      auto side = std::make_unique<Side>(Camera(design_, clip(), most, period_));
      side->flow = std::make_unique<ServiceFlow>(workload, side->camera, side->observers);
      return side;
    }
    auto side = std::make_unique<Side>(Camera(design_));
    side->flow = make_sample_flow(workload, network_, {samples(), most, period_}, side->observers);
    return side;
  }

  SystemSetup setup(const RtlParts& rtl) const {
    const Cycle patience = 2 * (std::max(period_, pace_.shortest_period) + pace_.first_result);
    return {design_, program_.memory_bytes, with_values_, request_.plain_memory, patience, rtl};
  }

  Workload rtl_workload() const {
    return {design_,
            rtl_program_ ? *rtl_program_ : program_,
            with_values_,
            workload_.training_frames,
            workload_.warm_features,
            workload_.faults};
  }

  void arm_faults(System& system) const {
    system.platform().dram.failed_burst = request_.faults.fail_burst;
    if (request_.faults.reset_at) system.platform().press_reset(*request_.faults.reset_at);
  }

  void watch(Observers& observers) {
    observers.add_except_bursts(counter_);
    if (sampler_) observers.add_except_bursts(*sampler_);
    if (!request_.watch) return;
    for (Observer* observer : request_.watch(program_)) observers.add(*observer);
  }

  RunResult simulate() {
    const auto side = make_side(workload_);
    side->flow->on_outputs = request_.on_outputs;
    if (request_.simulator == Simulator::kTiming && !request_.faults.on_both_sides()) {
      watch(side->observers);
      run_timing(workload_, *side->flow, side->camera, side->observers);
      return {side->flow->measurement()};
    }
    System system("system", setup(rtl_), *side->flow, side->camera, side->observers);
    arm_faults(system);
    watch(side->observers);
    run_simulation();
    if (const auto failure = system.failure()) {
      throw ToolError(fmt::format("{} (cycle {})", failure->what, with_commas(failure->cycle)));
    }
    return {side->flow->measurement()};
  }

  RunResult compare() {
    const Workload their_workload = rtl_workload();
    const auto ours = make_side(workload_);
    const auto theirs = make_side(their_workload);
    System model("model", setup({}), *ours->flow, ours->camera, ours->observers);
    System rtl("rtl", setup(rtl_), *theirs->flow, theirs->camera, theirs->observers);
    arm_faults(model);
    arm_faults(rtl);
    rtl.platform().dram.late_burst = request_.faults.delay_burst;
    watch(theirs->observers);

    Verdict verdict;
    Findings findings(verdict, {network_, design_, program_, workload_.training_frames});
    ReferenceFrames reference(network_, workload_, clip());
    ReferenceCheck check(reference, workload_, findings);
    std::optional<StreamReference> stream_check;
    if (design_.stream.enabled) {
      stream_check.emplace(design_, network_);
    } else {
      ours->observers.add(check);
    }
    ours->flow->on_outputs = [&](std::int64_t frame, const FrameOutputs& outputs) {
      stream_check ? stream_check->check(frame, outputs, findings) : check.check_outputs(frame, outputs);
      if (request_.on_outputs) request_.on_outputs(frame, outputs);
    };
    compare_systems(model, ours->observers, rtl, theirs->observers, design_.engines(), request_.check,
                    findings);

    const Measurement measured = theirs->flow->measurement();
    verdict.rtl_cycles = measured.cycles;
    verdict.rtl_tasks = measured.tasks;
    if (const auto& late = request_.faults.delay_burst; late && verdict.passed()) {
      refuse("there is no burst {} to delay: the run has {}", *late, verdict.compared["bursts"]);
    }
    return {ours->flow->measurement(), verdict};
  }

  RunResult replay(const std::string& layer) {
    ReferenceFrames reference(network_, workload_, clip());
    FrameValues values;
    for (std::int64_t frame = 0; frame <= request_.only_frame; ++frame) {
      if (network_.is_video_pipeline()) {
        values = reference.compute(frame, frame);
        continue;
      }
      std::optional<Bytes> sample = first_samples_->next();
      if (!sample) refuse("there is no frame {}: the input has {}", request_.only_frame, frame);
      values = reference.compute_from(frame, std::move(*sample));
    }
    LayerReplay::make_room(program_, design_);
    if (rtl_program_) LayerReplay::make_room(*rtl_program_, design_);

    const Workload their_workload = rtl_workload();
    Observers model_events;
    Observers rtl_events;
    LayerReplay ours(workload_, network_, layer, request_.only_frame, values, model_events);
    LayerReplay theirs(their_workload, network_, layer, request_.only_frame, values, rtl_events);
    Camera model_camera(design_, still(values.picture), 1, period_);
    Camera rtl_camera(design_, still(values.picture), 1, period_);
    System model("model", setup({}), ours, model_camera, model_events);
    System rtl("rtl", setup(rtl_), theirs, rtl_camera, rtl_events);

    Verdict verdict;
    Findings findings(verdict, {network_, design_, program_, workload_.training_frames});
    // A training frame that votes alone has another exemplar than the reference's.
    ReferenceCheck check(reference, workload_, findings);
    check.expect_only(request_.only_frame, values);
    if (request_.only_frame >= workload_.training_frames) model_events.add(check);
    compare_systems(model, model_events, rtl, rtl_events, design_.engines(), request_.check, findings);
    verdict.rtl_cycles = rtl.platform().cycles();
    return {{.cycles = model.platform().cycles()}, verdict};
  }

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  const Design& design_;
  const Network& network_;
  const RunRequest& request_;
  const Progress& progress_;
  bool cosim_;
  bool with_values_;
  std::int64_t frames_;  // 0 for a whole video
  FrameCounter counter_;
  Program program_;
  std::optional<Program> rtl_program_;  // where it differs
  Workload workload_;
  std::optional<OperandSampler> sampler_;
  // Opened early, so that a bad file is refused early.
  std::unique_ptr<FrameSource> first_clip_;
  std::unique_ptr<SampleSource> first_samples_;
  std::vector<std::string> notes_;
  Pace pace_;
  Cycle period_ = 0;
  RtlParts rtl_;
};

}  // namespace

RunResult simulate(const Design& design, const Network& network, const RunRequest& request,
                   const Progress& progress) {
  const Design clocked = folded(with_clock(design), network);
  return Run(clocked, network, request, progress).perform();
}

}  // namespace hydrate
