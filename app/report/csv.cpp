#include <fmt/format.h>

#include <algorithm>

#include "app/report/bottleneck.hpp"
#include "app/report/report.hpp"
#include "app/table.hpp"

namespace hydrate {
namespace {

void add_numbers(Table::Row& row, std::initializer_list<double> values) {
  for (const double value : values) row.push_back(fmt::format("{:.6g}", value));
}

void add_ranges(Table::Row& row, std::initializer_list<Ranged> figures) {
  for (const auto& [value, least, most] : figures) add_numbers(row, {value, least, most});
}

void add_range_columns(Table::Row& header, std::initializer_list<std::string> names) {
  for (const std::string& name : names) header.insert(header.end(), {name, "least_" + name, "most_" + name});
}

Table::Row design_row(const Comparison& comparison, std::size_t place) {
  const Entry& entry = comparison.entries[place];
  const Summary& summary = entry.summary;
  const Bottleneck bottleneck = find_bottleneck(entry);
  Table::Row row{entry.name(),
                 comparison.network,
                 summary.technology.name,
                 fmt::to_string(entry.assumed),
                 fmt::to_string(has_estimates(summary.design)),
                 fmt::to_string(entry.fits()),
                 bottleneck.engine,
                 bottleneck.cause};
  add_numbers(row, {summary.design.clock_mhz, summary.latency_ms, summary.worst_latency_ms, summary.max_fps});
  add_ranges(row, {summary.watts(kAccelerator), summary.watts(kDynamic), summary.watts(kIdle),
                   summary.watts(kSystem), summary.power_latency_mj(), summary.energy_per_frame_mj()});
  row.push_back(summary.accuracy ? fmt::format("{:.6g}", *summary.accuracy) : "");
  if (const auto gain = std::ranges::find(comparison.gains, place, &Gain::design);
      gain != comparison.gains.end()) {
    row.push_back(comparison.entries[gain->baseline].name());
    add_numbers(row, {gain->latency.value, gain->frame_rate.value});
    add_ranges(row, {gain->power, gain->power_latency, gain->energy});
  }
  return row;
}

Table::Row layer_row(const std::string& network, const Entry& entry, std::size_t layer) {
  const Design& design = entry.summary.design;
  const Work& work = entry.summary.layers[layer];
  Table::Row row{entry.name(), network, work.name, design.engine_name(entry.layer_engines[layer]),
                 work.lane_utilisation ? fmt::format("{:.6g}", *work.lane_utilisation) : ""};
  add_numbers(row, {design.milliseconds(work.cycles()), work.energy_mj});
  for (const double count : {work.dram_bytes, work.busy_cycles}) row.push_back(fmt::format("{:.1f}", count));
  for (const double cycles : work.stalls) row.push_back(fmt::format("{:.1f}", cycles));
  return row;
}

}  // namespace

std::string designs_csv(const Report& report) {
  Table table{.header = {"design", "network", "technology", "assumed", "estimate", "fits", "busiest_engine",
                         "bottleneck", "clock_mhz", "latency_ms", "worst_latency_ms", "max_fps"}};
  add_range_columns(table.header, {"accelerator_power_w", "dynamic_power_w", "idle_power_w", "system_power_w",
                                   "power_latency_mj", "energy_per_frame_mj"});
  table.header.insert(table.header.end(), {"accuracy", "baseline", "latency_ratio", "frame_rate_ratio"});
  add_range_columns(table.header, {"power_ratio", "power_latency_ratio", "energy_ratio"});
  for (const Comparison& comparison : report.comparisons) {
    for (std::size_t i = 0; i < comparison.entries.size(); ++i)
      table.rows.emplace_back(design_row(comparison, i)).resize(table.header.size());
  }
  return table.csv();
}

std::string layers_csv(const Report& report) {
  Table table{.header = {"design", "network", "layer", "engine", "lane_utilisation", "time_ms", "energy_mj",
                         "dram_bytes", "busy_cycles"}};
  for (const char* cause : kStallCauses) table.header.push_back(fmt::format("{}_stall_cycles", cause));
  for (const Comparison& comparison : report.comparisons) {
    for (const Entry& entry : comparison.entries) {
      for (std::size_t i = 0; i < entry.summary.layers.size(); ++i)
        table.rows.push_back(layer_row(comparison.network, entry, i));
    }
  }
  return table.csv();
}

}  // namespace hydrate
