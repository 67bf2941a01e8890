#pragma once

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

  int bus_bytes_;
  int row_shift_;
  double byte_time_;
  Picoseconds cycle_, latency_, row_miss_, turnaround_, refresh_interval_, refresh_;

  std::vector<Bank> banks_;
  Picoseconds bus_free_ = 0;
  Picoseconds next_refresh_;
  bool writing_ = false;
  Cycle last_read_beat_ = 0;
};

}  // namespace hydrate
