#pragma once

#include <functional>
#include <string>

#include "testbench/cosim/rtl_model.hpp"
#include "tlm/context.hpp"

namespace hydrate {

// What a module of RTL needs from the system that it is in.
struct RtlHost {
  const RtlOptions& options;
  bool several_modules = false;
  // Whether to clock this cycle. A clock would otherwise keep a simulation alive for ever.
  std::function<bool(Cycle)> keep_clocking;
  std::function<void(Cycle, const std::string&)> failed;
};

// The body of the thread that clocks a Verilated module between its transactors.
template <typename Module>
void clock_rtl(RtlModel& model, Module& module, const Clock& clock, Turn turn, const RtlHost& host) {
  guarded([&] {
    const Pin reset = model.pin("rst_ni");
    Cycle now = 0;
    try {
      model.watch(host.options, host.several_modules ? module.basename() : "");
      model.reset();
      for (; host.keep_clocking(now); ++now) {
        sc_core::wait(clock.until(now, turn));
        const bool resetting = module.reset.read();
        if (resetting) module.forget_transfers();
        reset.set(!resetting);
        module.drive(now);
        model.settle();
        if (!resetting) module.settled(now);
        model.clock_edge();
        module.sample(now + 1);
      }
    } catch (const RtlFailure& failure) {
      host.failed(now, failure.what());
    }
  });
}

}  // namespace hydrate
