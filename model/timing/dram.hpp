#pragma once

#include <algorithm>
#include <array>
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
  // The first beat is the one that holds `address`.
  Cycle answer(bool write, Address address, int beats, Cycle accepted);

 private:
  using Picoseconds = std::int64_t;

  struct Bank {
    std::int64_t open_row = -1;
    Picoseconds free = 0;
  };

  // Books the data bus for beats of one row, and gives the time at which they start.
  Picoseconds transfer(std::int64_t row, std::int64_t beats, Picoseconds asked);
  // The same for beats of several rows, counted from address 0.
  Picoseconds transfer_rows(std::int64_t first, std::int64_t end, Picoseconds asked);
  // Rounds up. It multiplies by the reciprocal, which is exact below 2^63 (Granlund and Montgomery, 1994).
  Cycle cycle_of(Picoseconds time) const {
    const __uint128_t product = __uint128_t{reciprocal_} * static_cast<std::uint64_t>(time + cycle_ - 1);
    return static_cast<Cycle>(product >> 64) >> reciprocal_shift_;
  }
  void refresh(Picoseconds asked);
  [[noreturn]] static void refuse_long_run();

  int beat_shift_;
  int row_shift_;                           // from beats
  std::array<Picoseconds, 257> durations_;  // of each count of beats that AXI allows
  Picoseconds cycle_, latency_, row_miss_, turnaround_, refresh_interval_, refresh_;
  int reciprocal_shift_;
  std::uint64_t reciprocal_;
  Cycle last_cycle_;  // that can be simulated
  std::int64_t bank_mask_;

  std::vector<Bank> banks_;
  Picoseconds bus_free_ = 0;
  Picoseconds next_refresh_;
  bool writing_ = false;
  Cycle last_read_beat_ = 0;
};

// These two are most of a simulation's time, and so are here to be inlined.
inline DramTiming::Picoseconds DramTiming::transfer(std::int64_t row, std::int64_t beats, Picoseconds asked) {
  if (std::max(asked, bus_free_) >= next_refresh_) [[unlikely]]
    refresh(asked);
  // A row opens while other banks use the data bus.
  Bank& bank = banks_[row & bank_mask_];
  const Picoseconds row_open = bank.open_row == row ? asked : std::max(asked, bank.free) + row_miss_;
  const Picoseconds start = std::max(bus_free_, row_open);
  bus_free_ = start + durations_[beats];
  bank = {row, bus_free_};
  return start;
}

inline Cycle DramTiming::answer(bool write, Address address, int beats, Cycle accepted) {
  if (accepted > last_cycle_) refuse_long_run();
  if (write != writing_) bus_free_ += turnaround_;
  writing_ = write;

  const std::int64_t first = address >> beat_shift_;
  const std::int64_t row = first >> row_shift_;
  const Picoseconds first_data = (first + beats - 1) >> row_shift_ == row
                                     ? transfer(row, beats, accepted * cycle_)
                                     : transfer_rows(first, first + beats, accepted * cycle_);
  if (write) return std::max(accepted + beats, cycle_of(bus_free_));

  const Picoseconds last_data = std::max(first_data + (beats - 1) * cycle_, bus_free_) + latency_;
  last_read_beat_ = std::max(std::max(accepted, last_read_beat_) + beats, cycle_of(last_data));
  return last_read_beat_;
}

}  // namespace hydrate
