// Draws that are the same on every host. C++ leaves the order of operands and arguments open, so no
// expression may hold two draws, unless braces or a condition order them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "model/network/seeding.hpp"

namespace hydrate {

// Each has its own sequence, so that changing how one is drawn leaves the others as they were.
enum class Topic : std::uint32_t {
  kHardware,
  kMix,
  kTiming,
  kGraph,
  kValues,
  kClip,
  kRun,
  kDisturbances,
  kFirstDeck
};

class Dice : public seeding::Random {
 public:
  Dice(std::uint32_t seed, Topic topic) : Random(seed, static_cast<std::uint32_t>(topic)) {}

  bool one_in(int times) { return below(times) == 0; }
  int between(int least, int most) { return least + below(most - least + 1); }
  std::uint8_t byte() { return static_cast<std::uint8_t>(below(256)); }

  // Every octave is about equally likely, and the two ends more so.
  int size(int least, int most) {
    if (one_in(4)) return one_in(2) ? least : most;
    const int octave = between(octave_of(least), octave_of(most));
    return between(std::max(least, (1 << octave) / 2), std::min(most, (1 << octave) - 1));
  }

  int power_of_two(int least, int most) { return least << below(octave_of(most / least)); }

  template <typename Value>
  Value pick(const std::vector<Value>& values) {
    return values[below(static_cast<int>(values.size()))];
  }

 private:
  static int octave_of(int value) { return static_cast<int>(std::bit_width(static_cast<unsigned>(value))); }
};

}  // namespace hydrate
