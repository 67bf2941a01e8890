// Drives the same state machines and software as the SystemC model, without SystemC and without values.
// It can run many times in a process.
#pragma once

#include <memory>

#include "model/control/service_flow.hpp"

namespace hydrate {

void run_timing(const Workload& workload, Software& software, Camera& camera, Observers& observers);

// Of a video pipeline. With a camera period of 0, each frame comes as soon as the pre-processor awaits one.
Measurement run_timing(const Workload& workload, Camera& camera, Observers& observers);

class TimingSystem;

// A run that goes only as far as it is asked to.
class TimingTrial {
 public:
  TimingTrial(const Workload& workload, Camera& camera);
  ~TimingTrial();

  // Goes on until there are this many results, which the camera must have frames for. Stops at a dropped one.
  bool run_without_drop(std::int64_t results);
  const ServiceFlow& flow() const { return flow_; }
  std::int64_t bursts() const;

 private:
  Observers observers_;
  ServiceFlow flow_;
  std::unique_ptr<TimingSystem> system_;
};

struct Pace {
  Cycle shortest_period = 0;  // of the camera, at which no frame is dropped and no queue grows
  Cycle first_result = 0;     // from reset
};

// Of a video pipeline. `trains` says whether the run will add a class.
Pace find_pace(const Design& design, const Program& program, bool trains = false);

}  // namespace hydrate
