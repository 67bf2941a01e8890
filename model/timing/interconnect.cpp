#include "model/timing/interconnect.hpp"

namespace hydrate {

Interconnect::Interconnect(const Design& design, Observers& observers)
    : bus_bytes_(design.bus_bytes()), last_master_(design.engines() - 1), observers_(observers) {
  reads_.valid.fill(kNever);
  writes_.valid.fill(kNever);
  reads_.completions.resize(design.bus.outstanding_reads);
  writes_.completions.resize(1);
}

void Interconnect::report(int master, Cycle granted, DramAnswer dram) const {
  const Burst& burst = *bursts_[master];
  observers_.on_burst({master, burst.write, burst.address & -bus_bytes_, burst.beats, granted + 1,
                       burst.write ? granted + burst.beats : dram.cycle, dram.cycle, dram.failed});
}

}  // namespace hydrate
