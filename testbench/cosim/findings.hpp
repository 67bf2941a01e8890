#pragma once

#include <span>
#include <string>

#include "testbench/cosim/places.hpp"
#include "testbench/cosim/verdict.hpp"

namespace hydrate {

// Counts comparisons and mismatches into a verdict, and words the first few.
class Findings {
 public:
  Findings(Verdict& verdict, const PlaceNames& names) : verdict_(verdict), names_(names) {}

  bool diverged() const { return verdict_.mismatches > 0; }

  void count(const char* kind, std::int64_t comparisons) { verdict_.compared[kind] += comparisons; }

  template <typename Describe>
  void check(const char* kind, bool equal, const Place& place, Cycle cycle, Describe describe) {
    count(kind, 1);
    if (!equal) add(1, place, cycle, describe());
  }

  struct Values {
    const char* side;
    ByteView bytes;
    std::span<const Stamp> stamps;  // say when a byte was made, which is otherwise taken to be `cycle`
  };

  void compare(const char* kind, const Place& place, bool stored, Cycle cycle, const Values& one,
               const Values& other);

  void add(std::int64_t mismatches, const Place& place, Cycle cycle, const std::string& what);
  // For a failure of the whole system.
  void add(Cycle cycle, const std::string& what);

 private:
  void record(std::int64_t mismatches, const Divergence& where, const std::string& text);

  Verdict& verdict_;
  PlaceNames names_;
};

}  // namespace hydrate
