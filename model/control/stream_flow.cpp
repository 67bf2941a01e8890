#include "model/control/stream_flow.hpp"

#include <cmath>

#include "model/base/error.hpp"
#include "model/network/forecast.hpp"

namespace hydrate {

StreamFlow::StreamFlow(const Workload& workload, const Network& network, SampleFeed feed,
                       Observers& observers)
    : ControlFlow(workload, observers), feed_(std::move(feed)), ends_(workload.design) {
  measurement_.one_at_a_time = true;
  if (workload.with_values) host_.emplace(workload.design, network);
}

void StreamFlow::boot(Processor& cpu) {
  restart(cpu);
  cpu.spawn(run());
}

Task StreamFlow::run() {
  awaited_ = "the stream has not finished loading its parameters";
  co_await open(Design::kNnpeEngine);
  first_start_ = std::min(first_start_, cpu_->now());
  while (!batch_.empty() || fill_batch()) {
    co_await cpu_->sleep_until(first_start_ + measurement_.frames * feed_.period);
    co_await process();
  }
  if (measurement_.frames == 0) refuse("the input has no sample");
  measurement_.period_frames = measurement_.frames;
  measurement_.frame_period = std::max(feed_.period * measurement_.frames, measurement_.shortest_period);
  if (const std::int64_t rest = measurement_.frames % design_.stream.batch;
      rest > 0 && rest < measurement_.frames) {
    // A last batch that is not full says nothing of the highest rate.
    measurement_.shortest_period =
        std::llround(static_cast<double>(measurement_.shortest_period - last_batch_) * measurement_.frames /
                     (measurement_.frames - rest));
  }
  co_await finish();
}

bool StreamFlow::fill_batch() {
  while (std::ssize(batch_) < design_.stream.batch && measurement_.frames + std::ssize(batch_) < feed_.most) {
    std::optional<Bytes> next = feed_.source ? feed_.source->next() : Bytes();
    if (next) {
      batch_.push_back(std::move(*next));
    } else {
      feed_.most = 0;
    }
  }
  return !batch_.empty();
}

Task StreamFlow::process() {
  Driver& driver = drivers_[Design::kNnpeEngine];
  const std::int64_t frames = std::ssize(batch_);
  const Cycle turn = cpu_->now();
  Job job{{batch_descriptor(design_, program_, frames)}, measurement_.frames};
  co_await driver.stage(std::move(job));
  const Cycle start = cpu_->now();
  if (host_) {
    Bytes memory(frames * ends_.frame_bytes);
    for (std::int64_t index = 0; index < frames; ++index)
      measurement_.clipped_inputs +=
          host_->pack(batch_[index], ByteSpan(memory).subspan(index * ends_.frame_bytes));
    cpu_->write_memory(program_.frames.base, memory);
  }
  observer_.on_capture(measurement_.frames, measurement_.frames);
  awaited_ = fmt::format("the stream was started on frame {} and has not interrupted", measurement_.frames);
  Completion completion;
  co_await driver.launch();
  co_await driver.await_completion(completion);
  co_await check(Design::kNnpeEngine, completion);
  last_batch_ = cpu_->now() - turn;
  measurement_.shortest_period += last_batch_;

  const Bytes results = host_ ? read_values(program_.features.base, frames * ends_.result_bytes) : Bytes();
  for (std::int64_t index = 0; index < frames; ++index) {
    FrameOutputs outputs;
    if (host_) {
      outputs = host_->unpack(batch_[index], ByteView(results).subspan(index * ends_.result_bytes));
      digest(outputs.forecast.empty() ? outputs.tensors.begin()->second : bytes_of_floats(outputs.forecast));
    }
    const std::int64_t frame = measurement_.frames++;
    add_result(frame, {frame, completion.interrupted - start, completion.interrupted}, std::move(outputs));
  }
  batch_.clear();
}

std::unique_ptr<ControlFlow> make_sample_flow(const Workload& workload, const Network& network,
                                              SampleFeed feed, Observers& observers) {
  if (workload.design.stream.enabled)
    return std::make_unique<StreamFlow>(workload, network, std::move(feed), observers);
  return std::make_unique<SampleFlow>(workload, network, std::move(feed), observers);
}

}  // namespace hydrate
