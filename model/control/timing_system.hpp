// Drives the same state machines and software as the SystemC model, without SystemC and without values.
// It can run many times in a process.
#pragma once

#include <vector>

#include "model/control/service_flow.hpp"

namespace hydrate {

// With a camera period of 0, each frame comes as soon as the pre-processor awaits one.
Measurement run_timing(const Workload& workload, Camera& camera, Observers& observers);

struct Pace {
  Cycle shortest_period = 0;  // of the camera, at which no frame is dropped and no queue grows
  Cycle first_result = 0;     // from reset
};

// `trains` says whether the run will add a class.
Pace find_pace(const Design& design, const Program& program, bool trains = false);

}  // namespace hydrate
