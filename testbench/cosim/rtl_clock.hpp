#pragma once

#include <functional>

#include "testbench/cosim/rtl_model.hpp"
#include "tlm/context.hpp"

namespace hydrate {

// Says whether RTL should be clocked in this cycle. A clock would otherwise keep a simulation alive for ever.
using KeepClocking = std::function<bool(Cycle)>;

// A cycle's TLM events come at its start. The bus's RTL then takes its turn, and then the engines'.
enum class Turn { kBus = 1, kEngines = 2 };

// The body of the thread that clocks one Verilated module between its transactors.
template <typename Transactors>
void clock_rtl(RtlModel& model, Transactors& transactors, const Clock& clock, Turn turn,
               const KeepClocking& keep) {
  guarded([&] {
    model.reset();
    for (Cycle now = 0; keep(now); ++now) {
      sc_core::wait(clock.until(now, static_cast<int>(turn)));
      transactors.drive(now);
      model.settle();
      transactors.settled(now);
      model.clock_edge();
      transactors.sample(now + 1);
    }
  });
}

}  // namespace hydrate
