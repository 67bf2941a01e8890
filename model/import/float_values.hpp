#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace hydrate {

// The upper half of a float. It halves the calibration's memory, and its error is far below a weight's.
class BFloat16 {
 public:
  BFloat16() = default;
  explicit BFloat16(float value)
      : bits_(static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(value) + 0x8000U) >> 16)) {}
  operator float() const { return std::bit_cast<float>(std::uint32_t{bits_} << 16); }

  // There are so few that a table can have an entry for each.
  static constexpr int kCodes = 1 << 16;
  static BFloat16 of_code(int code) { return std::bit_cast<BFloat16>(static_cast<std::uint16_t>(code)); }
  int code() const { return bits_; }

 private:
  std::uint16_t bits_ = 0;
};

// One tensor of the float network, for each calibration sample.
using FloatValues = std::vector<std::vector<BFloat16>>;

}  // namespace hydrate
