#include "testbench/cosim/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace hydrate {

void Findings::compare(const char* kind, const Place& place, bool stored, Cycle cycle, const Values& one,
                       const Values& other) {
  count(kind, std::ssize(one.bytes));
  if (one.bytes.size() != other.bytes.size()) {
    return add(1, place, cycle,
               fmt::format("bytes {}: {} {}, {} {}", stored ? "stored" : "computed", one.side,
                           one.bytes.size(), other.side, other.bytes.size()));
  }
  if (std::ranges::equal(one.bytes, other.bytes)) return;

  const auto differs = [&](std::int64_t offset) { return one.bytes[offset] != other.bytes[offset]; };
  std::int64_t differing = 0;
  for (std::int64_t offset = 0; offset < std::ssize(one.bytes); ++offset)
    differing += differs(offset) ? 1 : 0;

  // The first in time, which for the NNPE is not the first in memory.
  std::int64_t first = std::ranges::mismatch(one.bytes, other.bytes).in1 - one.bytes.begin();
  for (const Stamp& stamp : other.stamps) {
    const std::int64_t end = std::min(stamp.offset + stamp.bytes, std::ssize(one.bytes));
    std::int64_t offset = stamp.offset;
    while (offset < end && !differs(offset)) ++offset;
    if (offset >= end) continue;
    first = offset;
    cycle = stamp.cycle;
    break;
  }
  const int width = names_.element_bytes(place);
  const auto shown = [&](ByteView bytes) {
    float number = bytes[first];
    const auto element = bytes.subspan(first - first % width);
    if (width > 1) std::memcpy(&number, element.data(), std::min(sizeof number, element.size()));
    return number;
  };
  add(differing, place, cycle,
      fmt::format("{}: {} {}, {} {}", names_.element(place, stored, first / width), one.side,
                  shown(one.bytes), other.side, shown(other.bytes)));
}

void Findings::add(std::int64_t mismatches, const Place& place, Cycle cycle, const std::string& what) {
  record(mismatches, names_.divergence(place, cycle), fmt::format("{}, {}", names_.name(place), what));
}

void Findings::add(Cycle cycle, const std::string& what) { record(1, {.cycle = cycle}, what); }

void Findings::record(std::int64_t mismatches, const Divergence& where, const std::string& text) {
  constexpr std::size_t kWorded = 10;
  if (!verdict_.divergence) verdict_.divergence = where;
  verdict_.mismatches += mismatches;
  if (verdict_.first_mismatches.size() == kWorded) return;
  verdict_.first_mismatches.push_back(fmt::format("{} (cycle {})", text, with_commas(where.cycle)));
}

}  // namespace hydrate
