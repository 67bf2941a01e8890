#include "app/report/baselines.hpp"

#include <algorithm>
#include <optional>

#include "model/design/design_keys.hpp"
#include "model/power/fitting.hpp"

namespace hydrate {
namespace {

// The limits of the design keys.
constexpr int kFewestLanes = 8;
constexpr int kMostUnits = 64;
constexpr int kMostParameterRows = 4096;

// A narrower vector needs more rows for the same filter, so the parameter buffers keep their size.
bool narrow_nnpe(Design& design) {
  if (design.nnpe.lanes == kFewestLanes) return false;
  design.nnpe.lanes /= 2;
  design.nnpe.pool_lanes =
      std::min(design.nnpe.pool_lanes, design.nnpe.lanes / 2);  // as it widens the buffers
  design.nnpe.parameter_rows = std::min(2 * design.nnpe.parameter_rows, kMostParameterRows);
  return true;
}

bool narrow_lstm(Design& design) {
  auto& lstm = design.lstm;
  if (*std::max_element(lstm.lanes.begin(), lstm.lanes.end()) == kFewestLanes) return false;
  for (int layer = 0; layer < design.lstm_layers(); ++layer) {
    if (lstm.lanes[layer] == kFewestLanes) continue;
    lstm.lanes[layer] /= 2;
    if (design.lstm_resident(layer)) lstm.resident_rows[layer] *= 2;
  }
  lstm.parameter_rows = std::min(2 * lstm.parameter_rows, kMostParameterRows);
  return true;
}

// Moves as few buffers out of UltraRAM as it must.
bool place_buffers(Design& design, const Technology& technology) {
  for (; design.nnpe.ultra_buffers >= 0; --design.nnpe.ultra_buffers) {
    if (size_shortages(design, estimate_resources(design, technology), technology).empty()) return true;
  }
  return false;
}

std::optional<Design> filled_with_units(Design design, const Technology& technology) {
  std::optional<Design> fitting;
  for (design.nnpe.units = 1; design.nnpe.units <= kMostUnits; ++design.nnpe.units) {
    if (!place_buffers(design, technology)) break;
    fitting = design;
  }
  return fitting;
}

}  // namespace

Design with_lanes(Design design, LaneType type, bool is_fpga) {
  design.lane.type = type;
  design.name += std::string("-") + design.lane_name();
  design.lane.units_per_multiplier = type == LaneType::kInt8 && is_fpga ? 2 : 1;
  if (type == LaneType::kFp32) {
    design.estimate.compute_in_memory = false;
    design.nnpe.held_pixels = design.nnpe.packed_rows = 1;
  }
  return design;
}

Design on_other_fabric(Design design, bool is_fpga) {
  design.technology = is_fpga ? "asap7" : "zu19eg";
  design.name += "-" + design.technology;
  design.clock_mhz = 0;
  design.estimate = {};
  design.lane.units_per_multiplier = design.lane.type == LaneType::kInt8 && !is_fpga ? 2 : 1;
  return design;
}

bool same_hardware(Design one, Design other) {
  other.name = one.name;
  return std::ranges::equal(design_keys(one), design_keys(other), {}, &Key::value, &Key::value);
}

std::vector<Design> largest_fitting_designs(const Design& design, const Technology& technology) {
  std::vector<Design> found;
  Design outer = design;
  do {
    Design candidate = outer;
    do {
      if (const auto filled = filled_with_units(candidate, technology)) found.push_back(*filled);
    } while (narrow_nnpe(candidate));
  } while (narrow_lstm(outer));
  return found;
}

}  // namespace hydrate
