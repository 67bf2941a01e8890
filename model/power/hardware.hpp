// What a design is built from, as the RTL's hierarchy has it: parts, and memories.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/design/design.hpp"

namespace hydrate {

// A module with its parameters. It is synthesised on its own, without the parts inside it.
struct Part {
  std::string module;
  std::map<std::string, std::int64_t> parameters;

  std::int64_t operator[](const std::string& name) const { return parameters.at(name); }
  auto operator<=>(const Part&) const = default;
};

// Whether synthesis takes this module as a part. Any other is flattened into its parent.
bool is_part(const std::string& module);

constexpr int kBusBlock = -1;  // in place of an engine's number: the interconnect and the top level

struct PartUse {
  Part part;
  int engine = 0;
  std::int64_t count = 1;
  bool in_lanes = false;  // it belongs to the vector units
};

// With an entry for each kind of `ram`.
std::vector<PartUse> parts_of(const Design& design);

// Some instances of the RTL's `ram`, which has a read port and a write port.
struct RamUse {
  enum class Holds { kData, kTables, kSums };  // which counters its reads belong to

  std::string name;
  int engine = 0;
  Holds holds = Holds::kData;
  std::int64_t count = 1;
  std::int64_t width_bits = 0;
  std::int64_t words = 0;
  std::int64_t lane_bits = 0;  // that one write enable covers
  std::int64_t used_bits = 0;  // of a word that is read, those that the counters count
  bool ultra = false;
  double frame_accesses = 0;  // in a stream: to all of them, for each frame

  std::int64_t bytes() const { return width_bits * words / 8; }  // of each
};

// One instance.
Part part_of(const RamUse& ram);

// In each engine, the first of its data memories and of its tables take most of the accesses.
std::vector<RamUse> rams_of(const Design& design);

// 0 for an engine without vector units.
int lanes_of(const Design& design, int engine);

}  // namespace hydrate
