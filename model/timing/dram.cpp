#include "model/timing/dram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/base/error.hpp"

namespace hydrate {
namespace {

std::int64_t picoseconds(double nanoseconds) { return std::llround(nanoseconds * 1e3); }

}  // namespace

DramTiming::DramTiming(const Design& design)
    : bus_bytes_(design.bus_bytes()),
      row_shift_(std::countr_zero(static_cast<unsigned>(design.dram.row_bytes))),
      byte_time_(8e6 / (design.dram.transfer_rate_mts * design.dram.width_bits * design.dram.efficiency)),
      cycle_(picoseconds(1e3 / design.clock_mhz)),
      latency_(picoseconds(design.dram.latency_ns)),
      row_miss_(picoseconds(design.dram.row_miss_ns)),
      turnaround_(picoseconds(design.dram.turnaround_ns)),
      refresh_interval_(picoseconds(design.dram.refresh_interval_ns)),
      refresh_(picoseconds(design.dram.refresh_ns)),
      last_cycle_((Picoseconds{1} << 62) / cycle_),
      bank_mask_(design.dram.banks - 1),
      banks_(design.dram.banks),
      next_refresh_(refresh_interval_) {}

void DramTiming::refresh(Picoseconds asked) {
  // Refreshes that fell in idle time have cost nothing, but the last of them may not be over.
  if (asked > std::max(bus_free_, next_refresh_) + refresh_interval_) {
    next_refresh_ = std::max(next_refresh_, asked - asked % refresh_interval_);
  }
  while (std::max(asked, bus_free_) >= next_refresh_) {
    bus_free_ = std::max(bus_free_, next_refresh_) + refresh_;
    next_refresh_ += refresh_interval_;
    std::ranges::fill(banks_, Bank{-1, bus_free_});
  }
}

void DramTiming::refuse_long_run() {
  refuse("the run is longer than the 53 days that can be simulated: take fewer frames, or a faster camera");
}

}  // namespace hydrate
