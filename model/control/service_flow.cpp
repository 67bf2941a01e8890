#include "model/control/service_flow.hpp"

#include <xxhash.h>

#include <cstring>

#include "model/base/error.hpp"
#include "model/kernels/elements.hpp"

namespace hydrate {

ServiceFlow::ServiceFlow(const Workload& workload, const Camera& camera, Observers& observers)
    : workload_(workload),
      design_(workload.design),
      program_(workload.program),
      camera_(camera),
      observer_(observers),
      jobs_(program_, design_, workload.training_frames),
      table_(program_),
      descriptor_faults_(workload.faults) {
  observers.add_except_bursts(*this);
  observers.add_except_bursts(table_);
}

void ServiceFlow::boot(Processor& cpu) {
  constexpr int kMostBoots = 8;
  if (++boots_without_result_ > kMostBoots) throw ToolError("the accelerator faults again after every reset");
  cpu_ = &cpu;
  // Until the first result, training or the warm window may be incomplete, so the run starts over.
  const auto results = std::ssize(measurement_.results);
  first_frame_ = results > 0 ? workload_.training_frames + results : 0;
  if (first_frame_ == 0) load_memory();
  reset_by_button_ = std::exchange(booted_, true) && !std::exchange(reset_requested_, false);

  engines_ready_ = 0;
  camera_frames_.clear();
  drivers_.clear();
  finished_.clear();
  cpu.spawn(run());
  for (int engine = 0; engine < design_.engines(); ++engine) {
    drivers_.emplace_back(cpu, engine, program_.rings[engine], observer_, descriptor_faults_);
    finished_.push_back(jobs_.first(engine, first_frame_));
    cpu.spawn(serve(engine));
  }
  ready_.assign(design_.engines(), false);
}

void ServiceFlow::load_memory() {
  if (!workload_.with_values) return;
  for (const Segment& segment : program_.image) cpu_->write_memory(segment.address, segment.bytes);
  for (int slot = 0; slot < program_.window - 1; ++slot) {
    cpu_->write_memory(program_.features[slot],
                       elements_of(workload_.warm_features, design_.activation_bytes()));
  }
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
  Activity counters;
  for (Driver& driver : drivers_) co_await driver.read_counters(counters);
  measurement_.frames = frames;
  measurement_.dropped_frames = camera_.sent() - frames;
  measurement_.frame_period = camera_.period();
  measurement_.cycles = cpu.now();
  if (workload_.with_values) {
    if (workload_.training_frames > 0) {
      measurement_.trained_exemplar =
          digest(results_hash_, program_.exemplars[program_.classes], program_.exemplar_bytes);
    }
    measurement_.output_digest = features_hash_ ^ results_hash_;
  }
  cpu.halt();
}

Task ServiceFlow::serve(int engine) {
  Processor& cpu = *cpu_;
  Driver& driver = drivers_[engine];
  Completion completion;
  co_await driver.open(completion.status);
  if (engine == Design::kPreEngine && reset_by_button_) {
    measurement_.faults.push_back({cpu.now(), std::nullopt, completion.status});
  }
  if (auto tables = jobs_.tables(engine, first_frame_ > 0)) {
    co_await driver.run(*tables, completion);
    co_await check(engine, completion);
  }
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
    co_await driver.await_completion(completion);
    co_await check(engine, completion);
    co_await collect(engine, job, completion.interrupted);
    ++finished_[engine];
    cpu.notify();
  }
}

// Does not return from a fault.
Task ServiceFlow::check(int engine, const Completion& completion) {
  if (completion.status == 0) co_return;
  measurement_.faults.push_back({cpu_->now(), engine, completion.status});
  reset_requested_ = true;
  cpu_->port().request_reset();
  co_await cpu_->sleep_until(kNever);
}

Task ServiceFlow::collect(int engine, std::int64_t job, Cycle interrupted) {
  if (engine == Design::kPreEngine) {
    std::uint32_t frame = 0;
    co_await cpu_->read(engine, Register::kCapturedFrame, frame);
    observer_.on_capture(job, frames_before_reset_ + frame);
    if (job >= workload_.training_frames) camera_frames_.push_back(frames_before_reset_ + frame);
  }
  if (engine == Design::kNnpeEngine && workload_.with_values) {
    digest(features_hash_, jobs_.features(job), std::ssize(workload_.warm_features),
           design_.activation_bytes());
  }
  if (engine != design_.post_engine()) co_return;

  FrameResult result{camera_frames_.front(), interrupted - camera_.last_pixel(camera_frames_.front())};
  camera_frames_.pop_front();
  if (workload_.with_values) {
    digest(results_hash_, program_.distances[job], 4 * jobs_.classes());
    std::array<std::uint32_t, kResultWords> words{};
    std::memcpy(words.data(), digest(results_hash_, program_.results[job], sizeof words).data(),
                sizeof words);
    result.ranking = {words[1], words[2], words[3], words[4]};
  }
  measurement_.results.push_back(result);
  result_cycles_.push_back(interrupted);
  boots_without_result_ = 0;
}

// Reads an output, and chains its values into a hash.
Bytes ServiceFlow::digest(std::uint64_t& hash, Address address, std::int64_t count, int element_bytes) {
  Bytes elements(count * element_bytes);
  cpu_->port().read_memory(address, elements);
  Bytes output = values_of(elements, element_bytes);
  hash = XXH3_64bits_withSeed(output.data(), output.size(), hash);
  return output;
}

Measurement ServiceFlow::measurement() const {
  Measurement measurement = measurement_;
  measurement.tasks = table_.rows();
  return measurement;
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
