// The time that a radix-4 Booth multiplier takes, which follows from the factor that it recodes.
#pragma once

#include <bit>
#include <cstdint>

namespace hydrate {

// A digit is zero where its two bits and the one below them are all alike. `bits` is even, and at most 64.
constexpr int nonzero_booth_digits(std::int64_t factor, int bits) {
  const auto own = static_cast<std::uint64_t>(factor);
  const std::uint64_t changes = own ^ (own << 1);
  return std::popcount((changes | changes >> 1) & (0x5555555555555555U >> (64 - bits)));
}

// A cycle to start, and one for each digit.
constexpr int serial_booth_cycles(int bits) { return bits / 2 + 1; }

// A digit that is not zero takes a second one.
constexpr int two_speed_cycles(std::int64_t factor, int bits) {
  return serial_booth_cycles(bits) + nonzero_booth_digits(factor, bits);
}

constexpr int most_two_speed_cycles(int bits) { return bits + 1; }

}  // namespace hydrate
