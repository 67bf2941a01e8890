#include "model/control/service_flow.hpp"

#include "model/base/error.hpp"
#include "model/kernels/elements.hpp"

namespace hydrate {

ServiceFlow::ServiceFlow(const Workload& workload, const Camera& camera, Observers& observers)
    : ControlFlow(workload, observers), camera_(camera) {
  observers.add_except_bursts(*this);
}

void ServiceFlow::boot(Processor& cpu) {
  restart(cpu);
  if (first_frame_ == 0 && workload_.with_values) {
    for (int slot = 0; slot < program_.history; ++slot) {
      cpu.write_memory(program_.features[slot],
                       elements_of(workload_.warm_features, design_.activation_bytes()));
    }
  }
  engines_ready_ = 0;
  camera_frames_.clear();
  finished_.clear();
  cpu.spawn(run());
  for (int engine = 0; engine < design_.engines(); ++engine) {
    finished_.push_back(jobs_.first(engine, first_frame_));
    cpu.spawn(serve(engine));
  }
  ready_.assign(design_.engines(), false);
}

Task ServiceFlow::run() {
  Processor& cpu = *cpu_;
  co_await cpu.await_count(engines_ready_, design_.engines());
  if (!camera_.started()) {
    co_await drivers_[Design::kPreEngine].await_armed();
    cpu.port().start_camera(cpu.now() + 1);
  }

  Cycle last_frame = 0;
  std::uint32_t dropped = 0;
  co_await cpu.await_interrupt(Processor::kCameraLine, last_frame);
  co_await cpu.read(Design::kPreEngine, Register::kDroppedFrames, dropped);
  const std::int64_t frames = first_frame_ + camera_.sent() - frames_before_reset_ - dropped;
  if (frames <= workload_.training_frames) {
    refuse(
        "of the camera's {} frames, {} were dropped and {} are for training, which leaves none to classify",
        camera_.sent(), camera_.sent() - frames, workload_.training_frames);
  }
  co_await cpu.await_count(finished_[design_.post_engine()], frames);

  co_await drivers_[Design::kPreEngine].await_armed();  // its counters then stand still
  measurement_.frames = frames;
  measurement_.dropped_frames = camera_.sent() - frames;
  measurement_.frame_period = camera_.period();
  co_await finish();
}

Task ServiceFlow::serve(int engine) {
  Processor& cpu = *cpu_;
  Driver& driver = drivers_[engine];
  co_await open(engine);
  co_await driver.stage(jobs_.job(engine, finished_[engine]));
  ready_[engine] = true;
  ++engines_ready_;
  cpu.notify();

  for (std::int64_t job = finished_[engine];; ++job) {
    const std::vector<Dependency> dependencies = jobs_.dependencies(engine, job);
    for (const Dependency& other : dependencies)
      co_await cpu.await_count(finished_[other.engine], other.jobs);
    co_await driver.launch();
    co_await driver.stage(jobs_.job(engine, job + 1));
    Completion completion;
    co_await driver.await_completion(completion);
    co_await check(engine, completion);
    co_await collect(engine, job, completion.interrupted);
    ++finished_[engine];
    cpu.notify();
  }
}

Task ServiceFlow::collect(int engine, std::int64_t job, Cycle interrupted) {
  if (engine == Design::kPreEngine) {
    std::uint32_t frame = 0;
    co_await cpu_->read(engine, Register::kCapturedFrame, frame);
    observer_.on_capture(job, frames_before_reset_ + frame);
    if (job >= workload_.training_frames) camera_frames_.push_back(frames_before_reset_ + frame);
  }
  if (engine == Design::kNnpeEngine && workload_.with_values)
    digest_tensor(jobs_.features(job), std::ssize(workload_.warm_features));
  if (engine != design_.post_engine()) co_return;

  const std::int64_t frame = camera_frames_.front();
  camera_frames_.pop_front();
  add_result(job, {frame, interrupted - camera_.last_pixel(frame), interrupted}, {});
}

std::string ServiceFlow::unfinished() const {
  std::string text;
  for (int engine = 0; engine < design_.engines(); ++engine) {
    text += fmt::format("{}{} ", engine > 0 ? "; " : "", design_.engine_name(engine));
    std::string state = "has not finished loading its tables";
    if (ready_[engine]) {
      state = fmt::format("was started on frame {} and has not interrupted",
                          jobs_.job(engine, finished_[engine]).frame);
      if (engine == Design::kPreEngine) state = "waits for the camera";
      for (const Dependency& other : jobs_.dependencies(engine, finished_[engine])) {
        if (finished_[other.engine] < other.jobs) state = "waits for " + design_.engine_name(other.engine);
      }
    }
    text += state;
  }
  return text;
}

}  // namespace hydrate
