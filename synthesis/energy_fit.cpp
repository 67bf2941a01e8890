#include "synthesis/energy_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "model/power/stream_events.hpp"
#include "synthesis/fit_least_squares.hpp"

namespace hydrate {
namespace {

// Some modules, and the events that cause their energy. The lanes have their own events.
struct EnergyGroup {
  std::set<std::string> places;
  std::set<std::string> events;
};

const std::vector<EnergyGroup> kGroups{
    {{kLanesPlace}, {}},
    {{"activation_buffers", "buffer_port", "nnpe_padding", "nnpe", "post"},
     {"vector_byte", "vector_turn", "vector_flip", "operand_flip", "output_byte", "residual_flip", "maximum",
      "byte_op"}},
    {{"partial_sums"}, {"partial_sum"}},
    {{"lstm", "lstm_projections"}, {"lstm_flip"}},
    {{"output_stage", "sum_source", "activation_table", "lstm_cell"}, {"multiply", "multiply_flip"}},
    {{"pre"}, {"colour"}},
    {{"hd", "hd_encoder", "hd_decoder", "hd_votes"}, {"bit_op"}},
    {{/* any other */}, {"parameter_flip", "moved_byte", "narrow_byte", "busy_cycle"}},
};

const std::vector<EnergyGroup> kStreamGroups{
    {{kLanesPlace}, {}},
    {{"thresholds"}, {"stream.threshold"}},
    {{"output_stage"}, {"stream.output"}},
    {{"fixed_cell"}, {"stream.gate"}},
    {{/* any other */},
     {"stream.step", "stream.pixel_bit", "stream.weight_byte", "stream.moved_byte", "stream.busy_cycle"}},
};

const EnergyGroup& group_of(const std::vector<EnergyGroup>& groups, const std::string& place) {
  return *std::find_if(groups.begin(), groups.end() - 1,
                       [&](const EnergyGroup& group) { return group.places.contains(place); });
}

bool causes(const LogicEvent& event, const EnergyGroup& group) {
  if (event.in_lanes) return group.places.contains(kLanesPlace);
  return std::ranges::any_of(
      group.events, [&](const std::string& name) { return event.coefficient == "logic." + name + "_pj"; });
}

// A row's error counts as a share of its layer's whole energy.
void fit_group(const std::vector<LayerEnergy>& layers, const std::vector<EnergyGroup>& groups,
               const EnergyGroup& group, std::map<std::string, double>& coefficients) {
  std::vector<std::vector<double>> rows;
  std::vector<double> targets;
  for (const LayerEnergy& layer : layers) {
    if (use_of(layer.layer) != LayerUse::kTraining) continue;
    const double total_pj = layer.gates.total_pj();
    std::vector<double>& row = rows.emplace_back(coefficients.size());
    for (const LogicEvent& event : layer.events) {
      const auto column = std::distance(coefficients.begin(), coefficients.find(event.coefficient));
      if (causes(event, group)) row.at(column) = event.count / total_pj;
    }
    double& target = targets.emplace_back();
    for (const auto& [place, energy_pj] : layer.gates.places_pj) {
      if (&group_of(groups, place) == &group) target += energy_pj / total_pj;
    }
  }
  const std::vector<double> fitted = fit_non_negative(rows, targets);
  for (std::size_t column = 0; auto& [key, value] : coefficients) value += fitted[column++];
}

// Each group is fitted on its own, so that a coefficient cannot take on energy that is spent elsewhere, and
// grows otherwise with a design.
std::map<std::string, double> fit_groups(const std::vector<LayerEnergy>& layers,
                                         const std::vector<EnergyGroup>& groups,
                                         const std::vector<LogicCoefficient>& wanted) {
  std::map<std::string, double> coefficients;
  for (const LogicCoefficient& coefficient : wanted) coefficients[coefficient.key] = 0;
  for (const EnergyGroup& group : groups) fit_group(layers, groups, group, coefficients);
  return coefficients;
}

}  // namespace

// Shift lanes keep the design's size. The others are larger, so they get two units, and fp32 fewer lanes too.
// Offset lanes hold their weights and pack rows, on half as many lanes.
// That also shows the fit which energy grows with the units, and which with the lanes.
std::vector<std::string> fit_settings(const Design& design, LaneType type, bool is_fpga) {
  constexpr int kLeastLanes = 8;
  constexpr int kMostFloatLanes = 32;
  constexpr int kLeastFloatBufferKib = 16;
  std::vector<std::string> settings{
      fmt::format("lane.type={}", kLaneTypeNames[static_cast<int>(type)]), "lane.cycles_per_step=1",
      fmt::format("lane.units_per_multiplier={}", type == LaneType::kInt8 && is_fpga ? 2 : 1),
      fmt::format("nnpe.units={}", shifts(type) ? design.nnpe.units : std::min(design.nnpe.units, 2))};
  if (type == LaneType::kOffset) {
    const int lanes = std::max(kLeastLanes, design.nnpe.lanes / 2);
    settings.insert(settings.end(),
                    {"nnpe.held_pixels=64", "nnpe.packed_rows=4", fmt::format("nnpe.lanes={}", lanes),
                     fmt::format("nnpe.parameter_rows={}", 2 * design.nnpe.parameter_rows)});
  }
  if (type != LaneType::kFp32) return settings;
  const int lanes = std::min(design.nnpe.lanes, kMostFloatLanes);
  std::vector<int> lstm_lanes = design.lstm.lanes;
  for (int& count : lstm_lanes) count = std::min(count, kMostFloatLanes / 2);
  settings.insert(
      settings.end(),
      {fmt::format("nnpe.lanes={}", lanes),
       fmt::format("nnpe.pool_lanes={}", std::min(design.nnpe.pool_lanes, lanes / 2)),
       fmt::format("nnpe.buffer_kib={}", std::max(design.nnpe.buffer_kib, kLeastFloatBufferKib)),
       fmt::format("nnpe.parameter_rows={}", design.nnpe.parameter_rows * design.nnpe.lanes / lanes),
       fmt::format("lstm.lanes=[{}]", fmt::join(lstm_lanes, ",")), "lstm.resident_rows=[]",
       "nnpe.held_pixels=1", "nnpe.packed_rows=1"});
  return settings;
}

std::map<std::string, double> fit_logic_energy(const std::vector<LayerEnergy>& layers) {
  return fit_groups(layers, kGroups, logic_coefficients());
}

std::map<std::string, double> fit_stream_energy(const std::vector<LayerEnergy>& stages) {
  return fit_groups(stages, kStreamGroups, stream_coefficients());
}

double fitted_energy_spread(const Technology& technology) {
  constexpr double kUnseenSpread =
      1.5;  // assumed, for glitches, real wires and a clock tree, which the runs lack
  const double fabric_spread = technology.is_fpga() ? technology.at("fabric.lut_pj").spread : 1;
  return std::round(10 * std::exp(std::hypot(std::log(kUnseenSpread), std::log(fabric_spread)))) / 10;
}

}  // namespace hydrate
