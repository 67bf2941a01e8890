#pragma once

#include <cstdint>
#include <vector>

#include "model/timing/burst.hpp"

namespace hydrate {

// DRAM's contents. It starts as zeros, costs the host only the pages that are touched, and remembers
// when each page was last written.
class Memory {
 public:
  explicit Memory(Address bytes);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  bool holds(Address address, std::int64_t bytes) const { return address >= 0 && address + bytes <= bytes_; }
  void write(Address address, ByteView bytes);
  void read(Address address, ByteSpan bytes) const;
  void read(Address address, ByteSpan bytes, HeldCopy& copy) const;

 private:
  static constexpr int kPageShift = 12;

  Address bytes_;
  std::vector<Version> page_versions_;
  std::uint8_t* contents_;
  Version version_ = 1;
};

}  // namespace hydrate
