#include "model/power/lane_parts.hpp"

#include <algorithm>
#include <bit>

namespace hydrate {
namespace {

void add(std::vector<PartUse>& parts, Part part, std::int64_t count) {
  parts.push_back({.part = std::move(part), .count = count, .in_lanes = true});
}

void add_float_units(std::vector<PartUse>& parts, std::int64_t count, int lanes) {
  add(parts, {"float_unit", {{"LANES", lanes}}}, count);
  add(parts, {"float_multiplier"}, count * lanes);
  add(parts, {"float_adder"}, count * (lanes - 1));
  add(parts, {"float_accumulator"}, count);
}

// So many instances of `integer_unit`, each of which is `together` units.
void add_integer_units(std::vector<PartUse>& parts, const Design::Lane& lane, std::int64_t count,
                       int together, int lanes) {
  if (count == 0) return;
  const bool shift = shifts(lane.type);
  const bool signs = lane.type == LaneType::kShift;
  const int leaves = shift ? lanes / 4 : lanes;
  add(parts,
      {"integer_unit",
       {{"LANE_TYPE", static_cast<int>(lane.type)},
        {"UNITS", together},
        {"LANES", lanes},
        {"FAN_IN", lane.tree_fan_in}}},
      count);
  add(parts,
      shift ? Part{signs ? "shift_lanes" : "offset_lanes"} : Part{"int8_multiplier", {{"WEIGHTS", together}}},
      count * leaves);
  for (int unit = 0; unit < together; ++unit) {
    int bits = shift ? 18 : 17;
    for (int nodes = leaves; nodes > 1;) {
      const int terms = std::min(nodes, lane.tree_fan_in);
      nodes /= terms;
      add(parts, {"tree_adder", {{"BITS", bits}, {"TERMS", terms}, {"CARRIES", signs ? 1 : unit}}},
          count * nodes);
      bits += std::countr_zero(static_cast<unsigned>(terms));
    }
    add(parts, {"accumulator", {{"BITS", bits}}}, count);
  }
}

}  // namespace

std::vector<PartUse> lane_parts(const Design& design, int units, int lanes, int units_per_multiplier) {
  std::vector<PartUse> parts;
  add(parts,
      {"vector_units",
       {{"LANE_TYPE", static_cast<int>(design.lane.type)},
        {"UNITS", units},
        {"LANES", lanes},
        {"FAN_IN", design.lane.tree_fan_in},
        {"UNITS_PER_MULTIPLIER", units_per_multiplier}}},
      1);
  if (design.lane.type == LaneType::kFp32) {
    add_float_units(parts, units, lanes);
  } else {
    add_integer_units(parts, design.lane, units / units_per_multiplier, units_per_multiplier, lanes);
    add_integer_units(parts, design.lane, units % units_per_multiplier, 1, lanes);
  }
  return parts;
}

}  // namespace hydrate
