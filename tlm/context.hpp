#pragma once

#include <cmath>
#include <exception>
#include <systemc>

#include "model/design/design.hpp"
#include "model/timing/burst.hpp"
#include "model/timing/observer.hpp"

namespace hydrate {

// A cycle's TLM events come at its start. A reset comes next, then the bus's RTL, and then the engines'.
enum class Turn { kModel, kReset, kBus, kEngines };

// Converts between cycles and SystemC's time. No process of the model is clocked.
class Clock {
 public:
  // A whole number of quarters, one for each turn.
  explicit Clock(double megahertz) : period_(4 * std::llround(0.25e6 / megahertz)) {}

  Cycle now() const { return time() / period_; }
  Cycle next_edge() const { return ceil_div(time(), period_); }
  Cycle after(const sc_core::sc_time& delay) const { return (time() + ticks(delay)) / period_; }

  // Zero for a cycle that has begun.
  sc_core::sc_time until(Cycle cycle, Turn turn = Turn::kModel) const {
    return sc_core::sc_time::from_value(
        std::max<std::int64_t>(0, cycle * period_ + static_cast<int>(turn) * period_ / 4 - time()));
  }

 private:
  static std::int64_t ticks(const sc_core::sc_time& time) { return static_cast<std::int64_t>(time.value()); }
  static std::int64_t time() { return ticks(sc_core::sc_time_stamp()); }

  std::int64_t period_;
};

// What all modules of one system share.
struct Context {
  const Design& design;
  bool with_values;
  Observers& observers;
  Clock clock{design.clock_mhz};
};

// The kernels and the decoder run on SystemC's threads, whose default stacks are too small.
constexpr std::size_t kThreadStackBytes = 8 << 20;

// Ends the simulation, and has run_simulation() throw the exception that is being handled.
void stop_with_current_exception();

// SystemC 2.3.4 gives AddressSanitizer wrong bounds for the main stack, and an exception there then leads
// to false reports. This puts them right, and does nothing in other builds.
void mend_stack_bounds();

// SystemC would turn an exception into a report, and lose its type.
template <typename Body>
void guarded(Body body) {
  mend_stack_bounds();
  try {
    body();
  } catch (const sc_core::sc_unwind_exception&) {
    throw;
  } catch (const std::exception&) {
    stop_with_current_exception();
  }
}

// Runs until nothing is left to happen.
void run_simulation();

}  // namespace hydrate
