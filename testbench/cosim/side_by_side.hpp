#pragma once

#include "testbench/cosim/findings.hpp"
#include "testbench/cosim/system.hpp"

namespace hydrate {

// Runs the two systems in one simulation, until both finish or the RTL diverges. `model_events` and
// `rtl_events` are their observers.
void compare_systems(System& model, Observers& model_events, System& rtl, Observers& rtl_events, int engines,
                     Check check, Findings& findings);

}  // namespace hydrate
