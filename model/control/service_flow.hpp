// A video pipeline's software: a service thread per engine, and a main thread that starts and ends the run.
// After a fault it gives up the frames in the pipeline.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "model/control/camera.hpp"
#include "model/control/control_flow.hpp"

namespace hydrate {

class ServiceFlow : public ControlFlow, Observer {
 public:
  // It adds itself to the observers.
  ServiceFlow(const Workload& workload, const Camera& camera, Observers& observers);

  void boot(Processor& cpu) override;
  std::string unfinished() const override;

 private:
  void on_reset(Cycle /*cycle*/) override { frames_before_reset_ = camera_.sent(); }

  Task run();
  Task serve(int engine);
  Task collect(int engine, std::int64_t job, Cycle interrupted);

  const Camera& camera_;
  std::int64_t frames_before_reset_ = 0;  // the pre-processor counts the camera's frames from each reset

  // From one boot to the next.
  std::int64_t engines_ready_ = 0;
  std::vector<bool> ready_;
  std::vector<std::int64_t> finished_;      // jobs, per engine
  std::deque<std::int64_t> camera_frames_;  // of the frames that await their result
};

}  // namespace hydrate
