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
    : beat_shift_(std::countr_zero(static_cast<unsigned>(design.bus_bytes()))),
      row_shift_(std::countr_zero(static_cast<unsigned>(design.dram.row_bytes)) - beat_shift_),
      cycle_(picoseconds(1e3 / design.clock_mhz)),
      latency_(picoseconds(design.dram.latency_ns)),
      row_miss_(picoseconds(design.dram.row_miss_ns)),
      turnaround_(picoseconds(design.dram.turnaround_ns)),
      refresh_interval_(picoseconds(design.dram.refresh_interval_ns)),
      refresh_(picoseconds(design.dram.refresh_ns)),
      reciprocal_shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(cycle_ - 1))) - 1),
      reciprocal_(static_cast<std::uint64_t>((__uint128_t{1} << (64 + reciprocal_shift_)) / cycle_ + 1)),
      last_cycle_((Picoseconds{1} << 62) / cycle_),
      bank_mask_(design.dram.banks - 1),
      banks_(design.dram.banks),
      next_refresh_(refresh_interval_) {
  const double byte_time =
      8e6 / (design.dram.transfer_rate_mts * design.dram.width_bits * design.dram.efficiency);
  for (std::size_t beats = 0; beats < durations_.size(); ++beats) {
    durations_[beats] = static_cast<Picoseconds>(static_cast<double>(beats << beat_shift_) * byte_time);
  }
}

DramTiming::Picoseconds DramTiming::transfer_rows(std::int64_t first, std::int64_t end, Picoseconds asked) {
  Picoseconds start = -1;
  while (first < end) {
    const std::int64_t row = first >> row_shift_;
    const std::int64_t next = std::min(end, (row + 1) << row_shift_);
    const Picoseconds row_start = transfer(row, next - first, asked);
    if (start < 0) start = row_start;
    first = next;
  }
  return start;
}

void DramTiming::refresh(Picoseconds asked) {
  // Refreshes that fell in idle time have cost nothing, but the last of them may not be over.
  if (asked > std::max(bus_free_, next_refresh_) + refresh_interval_) {
    next_refresh_ = std::max(next_refresh_, asked - asked % refresh_interval_);
  }
  while (std::max(asked, bus_free_) >= next_refresh_) {
    // A long transfer puts off many, and each gains on those behind it by the time between them.
    const Picoseconds start = std::max(bus_free_, next_refresh_);
    const std::int64_t refreshes = (start - next_refresh_) / (refresh_interval_ - refresh_) + 1;
    bus_free_ = start + refreshes * refresh_;
    next_refresh_ += refreshes * refresh_interval_;
    std::ranges::fill(banks_, Bank{-1, bus_free_});
  }
}

void DramTiming::refuse_long_run() {
  refuse("the run is longer than the 53 days that can be simulated: take fewer frames, or a faster camera");
}

}  // namespace hydrate
