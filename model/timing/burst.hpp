#pragma once

#include <cstdint>
#include <limits>

#include "model/base/numbers.hpp"

namespace hydrate {

constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

// Counts a memory's writes, from 1. A memory that keeps no count leaves it 0.
using Version = std::uint64_t;

// Lets a master that still holds a burst's bytes be spared copying and decoding them again.
struct HeldCopy {
  Version held = 0;        // the master's bytes are the memory's as of this version
  Version current = 0;     // from the memory
  bool unchanged = false;  // from the memory, which then has copied nothing
};

struct Burst {
  bool write = false;
  Address address = 0;  // of the first byte; a write may start and end mid-beat
  int bytes = 0;
  int beats = 0;
  std::uint8_t* data = nullptr;  // null where only timing is simulated
  HeldCopy copy;
};

// Both are known once the interconnect has chosen the burst, because DRAM answers in order.
struct Grant {
  Cycle granted = 0;    // the address handshake at the master
  Cycle completed = 0;  // the last read beat, or the write response, at the master
  bool failed = false;  // with an error response; a read's data is then zeros
};

}  // namespace hydrate
