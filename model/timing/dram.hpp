#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/design/design.hpp"

namespace hydrate {

// When DRAM answers. It lies outside the RTL, so this one model serves both sides. It keeps its own time
// in picoseconds, and takes bursts in order. docs/timing.md has the rules.
class DramTiming {
 public:
  explicit DramTiming(const Design& design);

  // The cycle of a read's last beat, whose others come just before it, or of a write's response.
  Cycle answer(bool write, Address address, int beats, Cycle accepted);

 private:
  using Picoseconds = std::int64_t;

  struct Bank {
    std::int64_t open_row = -1;
    Picoseconds free = 0;
  };

  // Books the data bus for bytes of one row, and gives the time at which they start.
  Picoseconds transfer(std::int64_t row, std::int64_t bytes, Picoseconds asked);
  void refresh(Picoseconds asked);
  [[noreturn]] static void refuse_long_run();

  int bus_bytes_;
  int row_shift_;
  double byte_time_;
  Picoseconds cycle_, latency_, row_miss_, turnaround_, refresh_interval_, refresh_;
  Cycle last_cycle_;  // that can be simulated
  std::int64_t bank_mask_;

  std::vector<Bank> banks_;
  Picoseconds bus_free_ = 0;
  Picoseconds next_refresh_;
  bool writing_ = false;
  Cycle last_read_beat_ = 0;
};

// These two are most of a simulation's time, and so are here to be inlined.
inline DramTiming::Picoseconds DramTiming::transfer(std::int64_t row, std::int64_t bytes, Picoseconds asked) {
  if (std::max(asked, bus_free_) >= next_refresh_) refresh(asked);
  // A row opens while other banks use the data bus.
  Bank& bank = banks_[row & bank_mask_];
  const Picoseconds row_open = bank.open_row == row ? asked : std::max(asked, bank.free) + row_miss_;
  const Picoseconds start = std::max(bus_free_, row_open);
  bus_free_ = start + static_cast<Picoseconds>(static_cast<double>(bytes) * byte_time_);
  bank = {row, bus_free_};
  return start;
}

inline Cycle DramTiming::answer(bool write, Address address, int beats, Cycle accepted) {
  if (accepted > last_cycle_) refuse_long_run();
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

  const Picoseconds last_data = std::max(first_data + (beats - 1) * cycle_, bus_free_) + latency_;
  last_read_beat_ = std::max(std::max(accepted, last_read_beat_) + beats, ceil_div(last_data, cycle_));
  return last_read_beat_;
}

}  // namespace hydrate
