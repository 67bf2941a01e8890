// The control software: a service thread per engine, and a main thread that starts and ends the run.
// It sees only registers, interrupts and memory, so it drives the TLM and the RTL alike.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "model/control/camera.hpp"
#include "model/control/driver.hpp"
#include "model/control/jobs.hpp"
#include "model/control/measurement.hpp"

namespace hydrate {

struct Workload {
  const Design& design;
  const Program& program;
  bool with_values = false;
  int training_frames = 0;
  Bytes warm_features;  // fills the first frame's window, as if the scene had stood still
};

class ServiceFlow : public Observer {
 public:
  // It adds itself to the observers, to sum up each task's activity.
  ServiceFlow(const Workload& workload, const Camera& camera, Observers& observers);

  Processor& processor() { return cpu_; }
  const Measurement& measurement() const { return measurement_; }
  // When each classified frame's interrupt came.
  const std::vector<Cycle>& result_cycles() const { return result_cycles_; }
  // Says which engines have a job that never finished, for a run that has stopped short.
  std::string unfinished() const;

  void on_retirement(const Retirement& retirement) override;

 private:
  Task run();
  Task serve(int engine);
  Task collect(int engine, std::int64_t job, Cycle interrupted);
  void load_memory();
  Bytes digest(std::uint64_t& hash, Address address, std::int64_t bytes);

  const Workload& workload_;
  const Design& design_;
  const Program& program_;
  const Camera& camera_;
  Observer& observer_;
  Jobs jobs_;
  Processor cpu_;
  std::vector<Driver> drivers_;

  std::int64_t booted_ = 0;
  std::int64_t engines_ready_ = 0;
  std::vector<std::int64_t> launched_, finished_;  // jobs, per engine
  std::deque<std::int64_t> camera_frames_;         // of the frames that await their result

  Measurement measurement_;
  std::vector<Cycle> result_cycles_;
  std::vector<int> table_rows_;     // per tag: its place in measurement_.tasks, or -1
  std::vector<Activity> counters_;  // per engine, at its last retirement
  std::uint64_t features_hash_ = 0;
  std::uint64_t results_hash_ = 0;
};

}  // namespace hydrate
