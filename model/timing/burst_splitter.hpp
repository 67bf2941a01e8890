#pragma once

#include <algorithm>
#include <bit>

#include "model/design/design.hpp"
#include "model/timing/burst.hpp"

namespace hydrate {

// Cuts a run of bytes into bursts, as rtl/common/burst_splitter.sv does. A burst ends at a multiple of the
// design's burst size.
class BurstSplitter {
 public:
  explicit BurstSplitter(const Design& design)
      : burst_mask_(design.bus.burst_bytes - 1),
        beat_shift_(std::countr_zero(static_cast<unsigned>(design.bus_bytes()))) {}

  void begin(bool write, Address address, std::int64_t bytes, std::uint8_t* data) {
    burst.write = write;
    burst.address = address;
    burst.data = data;
    end_ = address + bytes;
    cut();
  }

  // Moves on to the next burst, if there is one.
  bool advance() {
    burst.address += burst.bytes;
    if (burst.address == end_) return false;
    if (burst.data) burst.data += burst.bytes;
    cut();
    return true;
  }

  std::int64_t beats(Address first, Address last) const {
    return (last >> beat_shift_) - (first >> beat_shift_) + 1;
  }

  Burst burst;

 private:
  void cut() {
    const Address last = std::min(end_ - 1, burst.address | burst_mask_);
    burst.bytes = static_cast<int>(last + 1 - burst.address);
    burst.beats = static_cast<int>(beats(burst.address, last));
  }

  Address burst_mask_;
  int beat_shift_;
  Address end_ = 0;
};

}  // namespace hydrate
