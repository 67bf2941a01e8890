#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "testbench/cosim/places.hpp"
#include "testbench/cosim/verdict.hpp"

namespace hydrate {

// Counts comparisons and mismatches into a verdict, and words the first few.
class Findings {
 public:
  explicit Findings(Verdict& verdict) : verdict_(verdict) {}

  template <typename Describe>
  void check(const std::string& kind, bool equal, Describe describe) {
    ++verdict_.compared[kind];
    if (!equal) add(1, describe);
  }

  void fail(const std::string& message) {
    add(1, [&] { return message; });
  }

  struct Values {
    const char* side;
    ByteView bytes;
  };

  void compare(const std::string& kind, const Places& places, const Place& place, bool stored, Cycle cycle,
               const Values& one, const Values& other) {
    verdict_.compared[kind] += std::ssize(one.bytes);
    if (one.bytes.size() != other.bytes.size()) {
      return fail(fmt::format("{}: {} {} {} bytes, {} {} (cycle {})", places.name(place), one.side,
                              stored ? "stored" : "computed", one.bytes.size(), other.side,
                              other.bytes.size(), grouped(cycle)));
    }
    const auto first = std::ranges::mismatch(one.bytes, other.bytes).in1 - one.bytes.begin();
    std::int64_t differing = 0;
    for (auto offset = first; offset < std::ssize(one.bytes); ++offset) {
      differing += one.bytes[offset] != other.bytes[offset] ? 1 : 0;
    }
    if (differing == 0) return;
    add(differing, [&] {
      return fmt::format("{}, {}: {} {}, {} {} (cycle {})", places.name(place),
                         places.element(place, stored, first), one.side, one.bytes[first], other.side,
                         other.bytes[first], grouped(cycle));
    });
  }

 private:
  static constexpr std::size_t kWorded = 10;

  template <typename Describe>
  void add(std::int64_t mismatches, Describe describe) {
    verdict_.mismatches += mismatches;
    if (verdict_.first_mismatches.size() < kWorded) verdict_.first_mismatches.push_back(describe());
  }

  Verdict& verdict_;
};

}  // namespace hydrate
