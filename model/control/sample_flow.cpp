#include "model/control/sample_flow.hpp"

#include <algorithm>
#include <utility>

#include "model/base/error.hpp"
#include "model/kernels/elements.hpp"
#include "model/network/graph.hpp"

namespace hydrate {

SampleFlow::SampleFlow(const Workload& workload, const Network& network, SampleFeed feed,
                       Observers& observers)
    : ControlFlow(workload, observers), network_(network), feed_(std::move(feed)) {
  measurement_.one_at_a_time = true;
}

void SampleFlow::boot(Processor& cpu) {
  restart(cpu);
  may_stage_ = staged_ = first_frame_;
  routes_.clear();
  cpu.spawn(run());
  cpu.spawn(stage_ahead());
}

Task SampleFlow::run() {
  Processor& cpu = *cpu_;
  for (int engine = Design::kNnpeEngine; engine < design_.engines(); ++engine) {
    awaited_ = design_.engine_name(engine) + " has not finished loading its tables";
    co_await open(engine);
  }
  ++may_stage_;
  cpu.notify();
  co_await cpu.await_count(staged_, first_frame_ + 1);
  first_start_ = std::min(first_start_, cpu.now());

  for (std::int64_t frame = first_frame_; const Bytes* next = sample(frame); ++frame) {
    co_await cpu.sleep_until(first_start_ + frame * feed_.period);
    co_await process(frame, *next);
  }
  if (fetched_ <= workload_.training_frames) {
    refuse("of the input's {} samples, {} are for training, which leaves none to classify", fetched_,
           workload_.training_frames);
  }
  measurement_.frames = fetched_;
  measurement_.shortest_period = ceil_div(turns_, turn_count_);
  measurement_.frame_period = std::max(feed_.period, measurement_.shortest_period);
  co_await finish();
}

// A ring holds two frames' descriptors.
Task SampleFlow::stage_ahead() {
  for (;;) {
    co_await cpu_->await_count(may_stage_, staged_ + 1);
    std::vector<EngineJob> jobs = jobs_.sample(staged_);
    std::vector<int> route;
    for (EngineJob& next : jobs) {
      route.push_back(next.engine);
      co_await drivers_[next.engine].stage(std::move(next.job));
    }
    routes_.push_back(std::move(route));
    ++staged_;
    cpu_->notify();
  }
}

Task SampleFlow::process(std::int64_t frame, ByteView sample) {
  Processor& cpu = *cpu_;
  const Cycle start = cpu.now();
  if (workload_.with_values)
    cpu.write_memory(program_.frames.base, elements_of(sample, design_.activation_bytes()));
  observer_.on_capture(frame, frame);
  ++may_stage_;
  cpu.notify();

  Completion completion;
  for (const int engine : routes_.front()) {
    awaited_ =
        fmt::format("{} was started on frame {} and has not interrupted", design_.engine_name(engine), frame);
    co_await drivers_[engine].launch();
    co_await drivers_[engine].await_completion(completion);
    co_await check(engine, completion);
  }
  routes_.pop_front();
  co_await cpu.await_count(staged_, frame + 2);

  if (frame < workload_.training_frames) co_return;
  turns_ += cpu.now() - start;
  ++turn_count_;
  add_result(frame, {frame, completion.interrupted - start, completion.interrupted}, read_outputs());
  kept_.clear();
}

const Bytes* SampleFlow::sample(std::int64_t frame) {
  if (frame < fetched_) return &kept_[kept_.size() - (fetched_ - frame)];
  if (fetched_ == feed_.most) return nullptr;
  std::optional<Bytes> next = feed_.source ? feed_.source->next() : Bytes();
  if (!next) {
    feed_.most = fetched_;
    return nullptr;
  }
  ++fetched_;
  return &kept_.emplace_back(std::move(*next));
}

FrameOutputs SampleFlow::read_outputs() {
  FrameOutputs outputs;
  if (!workload_.with_values || network_.layers.empty()) return outputs;
  for (std::size_t index = 0; const TensorId id : outputs_of(network_)) {
    outputs.tensors[id] = digest_tensor(program_.outputs.at(index++), network_.tensor(id).shape.elements());
  }
  return outputs;
}

std::string SampleFlow::unfinished() const { return awaited_; }

}  // namespace hydrate
