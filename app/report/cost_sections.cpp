// What the designs cost: energy, and silicon.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/power_output.hpp"
#include "app/report/sections.hpp"

namespace hydrate {
namespace {

using namespace drawing;

// In the order of Drain, up to DRAM.
constexpr std::array kEnergyParts{"lanes", "other logic",   "memory", "bus",
                                  "clock", "ungated clock", "static", "DRAM"};
constexpr std::array kEnergyColours{kBlue, kSky, kGreen, kYellow, kOrange, kVermilion, kPurple, kMuted};
static_assert(kEnergyParts.size() == static_cast<std::size_t>(kWithDram.last) + 1);

struct DeviceResource {
  const char *key, *name;
  double Cost::*used;
  int Technology::Device::*offered;
};
constexpr std::array<DeviceResource, 5> kDeviceResources{
    {{"luts", "LUTs", &Cost::luts, &Technology::Device::luts},
     {"flip_flops", "Flip-flops", &Cost::flip_flops, &Technology::Device::flip_flops},
     {"block_rams", "Block RAMs", &Cost::block_rams, &Technology::Device::block_rams},
     {"ultra_rams", "UltraRAMs", &Cost::ultra_rams, &Technology::Device::ultra_rams},
     {"dsps", "DSPs", &Cost::dsps, &Technology::Device::dsps}}};

RowChart device_chart(const std::vector<const Entry*>& entries) {
  RowChart chart{.legend = {{"under the device's ceiling", {.fill = kBlue}},
                            {"over it; a bar stops at 100%", {.fill = kOrange}},
                            {"the whole device", kReferenceLine}}};
  for (const Entry* entry : entries) chart.labels.push_back(entry->name());
  for (const auto& [key, name, member, offered] : kDeviceResources) {
    RowPanel panel{fmt::format("{} (% of the device)", name), false, 100.0};
    for (const Entry* entry : entries) {
      const Summary& summary = entry->summary;
      const double used = summary.resources.total.cost.*member;
      const int has = summary.technology.device.value_or(Technology::Device{}).*offered;
      const double share = used == 0 ? 0 : 100 * used / std::max(has, 1);
      const bool is_short = std::ranges::count(summary.shortages, key, &Shortage::what) > 0;
      panel.cells.push_back(
          {has > 0 ? grouped(share) + '%' : "none", {{std::min(share, 100.0), is_short ? kOrange : kBlue}}});
    }
    chart.panels.push_back(panel);
  }
  return chart;
}

RowChart area_chart(const std::vector<const Entry*>& entries) {
  RowChart chart{.panels = {{"Area (mm²)"}},
                 .legend = {{"logic", {.fill = kBlue}}, {"SRAM", {.fill = kOrange}}}};
  for (const Entry* entry : entries) {
    const BlockSize& total = entry->summary.resources.total;
    chart.labels.push_back(entry->label());
    chart.panels[0].cells.push_back(
        {figure(total.area_mm2()), {{total.logic_mm2(), kBlue}, {total.sram_mm2(), kOrange}}});
  }
  return chart;
}

Table size_table(const std::vector<const Entry*>& entries, bool of_fpgas) {
  Table table{2, size_header("Design", of_fpgas)};
  table.header.insert(table.header.begin() + 1, "Technology");
  table.header.emplace_back("highest MHz");
  for (const Entry* entry : entries) {
    const Summary& summary = entry->summary;
    Table::Row& row = table.rows.emplace_back(size_row(entry->label(), summary.resources.total, of_fpgas));
    row.insert(row.begin() + 1, summary.technology.name);
    row.push_back(grouped(std::floor(summary.resources.highest_clock_mhz)));
  }
  return table;
}

}  // namespace

ReportSection energy_section(const Comparison& comparison) {
  RowChart chart{.panels = {{"Energy a frame (mJ)"}, {"Share of it (%)"}}};
  Table table{1, {"Design"}};
  for (std::size_t part = 0; part < kEnergyParts.size(); ++part) {
    chart.legend.push_back({kEnergyParts[part], {.fill = kEnergyColours[part]}});
    table.header.push_back(fmt::format("{} mJ", kEnergyParts[part]));
  }
  for (const Entry& entry : comparison.entries) {
    const Power& power = entry.summary.power;
    const double total = entry.summary.energy_per_frame_mj().value;
    chart.labels.push_back(entry.label());
    RowCell& absolute = chart.panels[0].cells.emplace_back(RowCell{figure(total)});
    RowCell& shares = chart.panels[1].cells.emplace_back();
    Table::Row& row = table.rows.emplace_back(Table::Row{entry.label()});
    for (std::size_t part = 0; part < kEnergyParts.size(); ++part) {
      const double millijoules = power.watts({static_cast<Drain>(part)}) * power.frame_ms;
      absolute.bar.push_back({millijoules, kEnergyColours[part]});
      shares.bar.push_back({100 * millijoules / total, kEnergyColours[part]});
      row.push_back(figure(millijoules));
    }
  }
  return {.title = "Energy",
          .lead =
              "Counted activity times the technology's energy for each event, over one frame. The processor "
              "is left out.",
          .figures = {{{"energy", "Where a frame's energy goes"}, drawn(chart)}},
          .tables = {{{"energy", "Energy a frame, by part", true}, table}},
          .on_terminal = false};
}

ReportSection resource_section(const Comparison& comparison) {
  ReportSection section{.title = "Resources",
                        .lead = "Sizes and clocks come from a cost model that is fitted to synthesis."};
  std::vector<const Entry*> fpgas, asics;
  for (const Entry& entry : comparison.entries) {
    (entry.is_fpga() ? fpgas : asics).push_back(&entry);
    if (!entry.fits()) section.remarks.push_back({entry.name(), misfit_note(entry.summary)});
  }
  if (!fpgas.empty()) {
    section.figures.push_back(
        {{"resources", "What each design takes of its FPGA"}, drawn(device_chart(fpgas))});
    section.tables.push_back({{"resources", "Size on an FPGA", true}, size_table(fpgas, true)});
  }
  if (!asics.empty()) {
    section.figures.push_back({{"area", "Area as an ASIC"}, drawn(area_chart(asics))});
    section.tables.push_back({{"area", "Size as an ASIC", true}, size_table(asics, false)});
  }
  return section;
}

}  // namespace hydrate
