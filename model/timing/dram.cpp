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
      banks_(design.dram.banks),
      next_refresh_(refresh_interval_) {}

DramTiming::Picoseconds DramTiming::transfer(std::int64_t row, std::int64_t bytes, Picoseconds asked) {
  // Refreshes that fell in idle time have cost nothing, but the last of them may not be over.
  if (asked > std::max(bus_free_, next_refresh_) + refresh_interval_) {
    next_refresh_ = std::max(next_refresh_, asked - asked % refresh_interval_);
  }
  while (std::max(asked, bus_free_) >= next_refresh_) {
    bus_free_ = std::max(bus_free_, next_refresh_) + refresh_;
    next_refresh_ += refresh_interval_;
    std::ranges::fill(banks_, Bank{-1, bus_free_});
  }
  // A row opens while other banks use the data bus.
  Bank& bank = banks_[row & (std::ssize(banks_) - 1)];
  const Picoseconds row_open = bank.open_row == row ? asked : std::max(asked, bank.free) + row_miss_;
  const Picoseconds start = std::max(bus_free_, row_open);
  bus_free_ = start + static_cast<Picoseconds>(static_cast<double>(bytes) * byte_time_);
  bank = {row, bus_free_};
  return start;
}

Cycle DramTiming::answer(bool write, Address address, int beats, Cycle accepted) {
  constexpr Picoseconds kLongestRun = Picoseconds{1} << 62;
  if (static_cast<double>(accepted) * static_cast<double>(cycle_) > kLongestRun) {
    refuse("the run is longer than the 53 days that can be simulated: take fewer frames, or a faster camera");
  }
  if (write != writing_) bus_free_ += turnaround_;
  writing_ = write;

  Picoseconds first_data = -1;
  for (const Address end = address + beats * bus_bytes_; address < end;) {
    const std::int64_t row = address >> row_shift_;
    const Address next = std::min(end, (row + 1) << row_shift_);
    const Picoseconds start = transfer(row, next - address, accepted * cycle_);
    if (first_data < 0) first_data = start;
    address = next;
  }
  if (write) return std::max(accepted + beats, ceil_div(bus_free_, cycle_));

  const Cycle first_beat =
      std::max({accepted + 1, last_read_beat_ + 1, ceil_div(first_data + latency_, cycle_)});
  last_read_beat_ = std::max(first_beat + beats - 1, ceil_div(bus_free_ + latency_, cycle_));
  return last_read_beat_;
}

}  // namespace hydrate
