// The control software: a service thread per engine, and a main thread that starts and ends the run.
// It sees only registers, interrupts and memory, so it drives the TLM and the RTL alike.
// It answers any fault with a reset, gives up the frames in the pipeline, and goes on from the last result.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "model/control/camera.hpp"
#include "model/control/driver.hpp"
#include "model/control/jobs.hpp"
#include "model/control/task_table.hpp"

namespace hydrate {

struct Workload {
  const Design& design;
  const Program& program;
  bool with_values = false;
  int training_frames = 0;
  Bytes warm_features;  // fills the first frame's window, as if the scene had stood still
  DescriptorFaults faults;
};

class ServiceFlow : public Software, Observer {
 public:
  // It adds itself to the observers.
  ServiceFlow(const Workload& workload, const Camera& camera, Observers& observers);

  void boot(Processor& cpu) override;
  std::string unfinished() const override;

  Measurement measurement() const;
  const std::vector<FrameResult>& results() const { return measurement_.results; }
  // When each classified frame's interrupt came.
  const std::vector<Cycle>& result_cycles() const { return result_cycles_; }

 private:
  void on_reset(Cycle /*cycle*/) override { frames_before_reset_ = camera_.sent(); }

  Task run();
  Task serve(int engine);
  Task check(int engine, const Completion& completion);
  Task collect(int engine, std::int64_t job, Cycle interrupted);
  void load_memory();
  Bytes digest(std::uint64_t& hash, Address address, std::int64_t count, int element_bytes = 1);

  const Workload& workload_;
  const Design& design_;
  const Program& program_;
  const Camera& camera_;
  Observer& observer_;
  Jobs jobs_;
  TaskTable table_;
  DescriptorFaults descriptor_faults_;

  // From one boot to the next.
  Processor* cpu_ = nullptr;
  std::vector<Driver> drivers_;
  std::int64_t first_frame_ = 0;
  std::int64_t engines_ready_ = 0;
  std::vector<bool> ready_;
  std::vector<std::int64_t> finished_;      // jobs, per engine
  std::deque<std::int64_t> camera_frames_;  // of the frames that await their result

  bool booted_ = false;
  bool reset_by_button_ = false;
  int boots_without_result_ = 0;
  bool reset_requested_ = false;
  std::int64_t frames_before_reset_ = 0;  // the pre-processor counts the camera's frames from each reset
  Measurement measurement_;
  std::vector<Cycle> result_cycles_;
  std::uint64_t features_hash_ = 0;
  std::uint64_t results_hash_ = 0;
};

}  // namespace hydrate
