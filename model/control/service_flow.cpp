#include "model/control/service_flow.hpp"

#include <xxhash.h>

#include <cstring>

#include "model/base/error.hpp"

namespace hydrate {

ServiceFlow::ServiceFlow(const Workload& workload, const Camera& camera, Observers& observers)
    : workload_(workload),
      design_(workload.design),
      program_(workload.program),
      camera_(camera),
      observer_(observers),
      jobs_(program_, design_, workload.training_frames),
      cpu_(design_, observers),
      counters_(design_.engines()) {
  observers.add(*this);
  cpu_.spawn(run());
  for (int engine = 0; engine < design_.engines(); ++engine) {
    drivers_.emplace_back(cpu_, engine, program_.rings[engine]);
    finished_.push_back(jobs_.first(engine));
    cpu_.spawn(serve(engine));
  }
  launched_ = finished_;

  auto& rows = measurement_.tasks;
  for (const TaskInfo& task : program_.tasks) {
    const bool next_band = task.first_output > 0;
    if (!task.loads_tables && !next_band) rows.push_back({task.name, task.engine});
    table_rows_.push_back(task.loads_tables ? -1 : static_cast<int>(rows.size()) - 1);
  }
}

void ServiceFlow::load_memory() {
  if (!workload_.with_values) return;
  for (const Segment& segment : program_.image) cpu_.port().write_memory(segment.address, segment.bytes);
  for (int slot = 0; slot < program_.window - 1; ++slot) {
    cpu_.port().write_memory(program_.features[slot], workload_.warm_features);
  }
}

Task ServiceFlow::run() {
  load_memory();
  booted_ = 1;
  cpu_.notify();
  co_await cpu_.await_count(engines_ready_, design_.engines());
  for (std::uint32_t awaiting = 0; awaiting == 0;) {
    co_await cpu_.read(Design::kPreEngine, Register::kAwaitingFrame, awaiting);
  }
  cpu_.port().start_camera(cpu_.now() + 1);

  Cycle last_frame = 0;
  std::uint32_t dropped = 0;
  co_await cpu_.await_interrupt(Processor::kCameraLine, last_frame);
  co_await cpu_.read(Design::kPreEngine, Register::kDroppedFrames, dropped);
  const std::int64_t frames = camera_.sent() - dropped;
  if (frames <= workload_.training_frames) {
    refuse("{} frames were captured, which leaves none to classify after the {} for training", frames,
           workload_.training_frames);
  }
  co_await cpu_.await_count(finished_[design_.post_engine()], frames);

  Activity counters;
  for (Driver& driver : drivers_) co_await driver.read_counters(counters);
  measurement_.frames = frames;
  measurement_.dropped_frames = dropped;
  measurement_.frame_period = camera_.period();
  measurement_.cycles = cpu_.now();
  if (workload_.with_values) {
    if (workload_.training_frames > 0) {
      measurement_.trained_exemplar =
          digest(results_hash_, program_.exemplars[program_.classes], program_.exemplar_bytes);
    }
    measurement_.output_digest = features_hash_ ^ results_hash_;
  }
  cpu_.halt();
}

Task ServiceFlow::serve(int engine) {
  Driver& driver = drivers_[engine];
  Cycle interrupted = 0;
  co_await cpu_.await_count(booted_, 1);
  co_await driver.open();
  if (auto tables = jobs_.tables(engine)) {
    co_await driver.stage(*tables);
    co_await driver.launch();
    co_await driver.await_completion(interrupted);
  }
  co_await driver.stage(jobs_.job(engine, finished_[engine]));
  ++engines_ready_;
  cpu_.notify();

  for (std::int64_t job = finished_[engine];; ++job) {
    const std::vector<Dependency> dependencies = jobs_.dependencies(engine, job);
    for (const Dependency& other : dependencies)
      co_await cpu_.await_count(finished_[other.engine], other.jobs);
    ++launched_[engine];
    co_await driver.launch();
    co_await driver.stage(jobs_.job(engine, job + 1));
    co_await driver.await_completion(interrupted);
    co_await collect(engine, job, interrupted);
    ++finished_[engine];
    cpu_.notify();
  }
}

Task ServiceFlow::collect(int engine, std::int64_t job, Cycle interrupted) {
  if (engine == Design::kPreEngine) {
    std::uint32_t frame = 0;
    co_await cpu_.read(engine, Register::kCapturedFrame, frame);
    observer_.on_capture(frame);
    if (job >= workload_.training_frames) camera_frames_.push_back(frame);
  }
  if (engine == Design::kNnpeEngine && workload_.with_values) {
    digest(features_hash_, jobs_.features(job), std::ssize(workload_.warm_features));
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
}

// Reads an output, and chains it into a hash.
Bytes ServiceFlow::digest(std::uint64_t& hash, Address address, std::int64_t bytes) {
  Bytes output(bytes);
  cpu_.port().read_memory(address, output);
  hash = XXH3_64bits_withSeed(output.data(), output.size(), hash);
  return output;
}

void ServiceFlow::on_retirement(const Retirement& retirement) {
  Activity& before = counters_[retirement.engine];
  if (retirement.tag < std::ssize(table_rows_) && table_rows_[retirement.tag] >= 0) {
    Activity& total = measurement_.tasks[table_rows_[retirement.tag]].activity;
    for (const Counter& counter : kCounters) {
      total.*counter.member += retirement.counters.*counter.member - before.*counter.member;
    }
  }
  before = retirement.counters;
}

std::string ServiceFlow::unfinished() const {
  std::string text;
  for (int engine = 0; engine < design_.engines(); ++engine) {
    text += fmt::format("{}{} ", engine > 0 ? "; " : "", design_.engine_name(engine));
    std::string state = "is starting up";
    if (launched_[engine] > finished_[engine])
      state = fmt::format("has not finished job {}", finished_[engine]);
    for (const Dependency& other : jobs_.dependencies(engine, finished_[engine])) {
      if (finished_[other.engine] < other.jobs) state = "waits for " + design_.engine_name(other.engine);
    }
    text += state;
  }
  return text;
}

}  // namespace hydrate
