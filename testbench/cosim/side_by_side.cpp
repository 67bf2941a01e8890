#include "testbench/cosim/side_by_side.hpp"

#include <stdexcept>

#include "testbench/cosim/scoreboard.hpp"

namespace hydrate {

void compare_systems(System& model, Observers& model_events, System& rtl, Observers& rtl_events, int engines,
                     Check check, Findings& findings) {
  Scoreboard scoreboard(engines, check, findings);
  model_events.add(scoreboard.model());
  rtl_events.add(scoreboard.rtl());
  rtl.stop_when = [&] { return findings.diverged(); };
  run_simulation();

  if (const auto failure = model.failure()) throw std::logic_error("the model has a " + failure->what);
  if (findings.diverged()) return;
  // Of a deadlock, the first event that is missing says most.
  const auto failure = rtl.failure();
  if (!failure || failure->hung) scoreboard.finish();
  if (failure) findings.add(failure->cycle, "RTL: " + failure->what);
}

}  // namespace hydrate
