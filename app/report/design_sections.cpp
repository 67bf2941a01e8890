// The designs' figures side by side, and the ratios between them.
#include <fmt/core.h>

#include <algorithm>

#include "app/report/sections.hpp"
#include "app/stream_output.hpp"
#include "model/power/hardware.hpp"

namespace hydrate {
namespace {

using namespace drawing;

RowCell dot_cell(const Ranged& ranged, const char* unit, const Entry& entry, bool is_sound) {
  return {.note = figure(ranged.value) + unit,
          .dot = RangedDot{ranged.value, ranged.least, ranged.most,
                           dot_paint(entry.is_fpga() ? kBlue : kVermilion, is_sound),
                           entry.is_fpga() ? Symbol::kCircle : Symbol::kDiamond}};
}

// Of what the cells show.
std::vector<LegendItem> dot_legend(const std::vector<RowCell>& cells) {
  std::vector<LegendItem> legend;
  const auto add_if = [&](const LegendItem& item, const std::function<bool(const RangedDot&)>& shows) {
    if (std::ranges::any_of(cells, [&](const RowCell& cell) { return cell.dot && shows(*cell.dot); }))
      legend.push_back(item);
  };
  add_if({"FPGA", dot_paint(kBlue, true), Symbol::kCircle},
         [](auto& dot) { return dot.symbol == Symbol::kCircle; });
  add_if({"ASIC", dot_paint(kVermilion, true), Symbol::kDiamond},
         [](auto& dot) { return dot.symbol == Symbol::kDiamond; });
  add_if({kUnsound, dot_paint(kMuted, false), Symbol::kCircle},
         [](auto& dot) { return dot.paint.fill == kWhite; });
  legend.push_back({"range", {.stroke = kMuted, .width = 2}});
  return legend;
}

RowChart design_chart(const Comparison& comparison) {
  RowChart chart;
  for (const char* title : {"Latency (ms)", "Accelerator power (W)", "Energy a frame (mJ)"})
    chart.panels.push_back({title, true});
  for (const Entry& entry : comparison.entries) {
    const Summary& summary = entry.summary;
    chart.labels.push_back(entry.name());
    auto panel = chart.panels.begin();
    for (const Ranged& ranged :
         {Ranged{summary.latency_ms}, summary.watts(kAccelerator), summary.energy_per_frame_mj()})
      panel++->cells.push_back(dot_cell(ranged, "", entry, entry.is_sound()));
  }
  chart.legend = dot_legend(chart.panels.front().cells);
  return chart;
}

RowChart gain_chart(const Comparison& comparison, const std::vector<Gain>& gains) {
  RowChart chart;
  for (const char* title :
       {"Latency (times lower)", "Power x latency (times lower)", "Energy a frame (times lower)"})
    chart.panels.push_back({title, true, 1.0});
  for (const Gain& gain : gains) {
    const Entry& design = comparison.entries[gain.design];
    const Entry& baseline = comparison.entries[gain.baseline];
    chart.labels.push_back(design.name() + " against " + baseline.name());
    auto panel = chart.panels.begin();
    for (const Ranged& ratio : {gain.latency, gain.power_latency, gain.energy})
      panel++->cells.push_back(dot_cell(ratio, "x", design, design.is_sound() && baseline.is_sound()));
  }
  chart.legend = dot_legend(chart.panels.front().cells);
  chart.legend.push_back({"no difference", kReferenceLine});
  return chart;
}

}  // namespace

ReportSection design_section(const Comparison& comparison) {
  ReportSection section{
      .title = "Designs",
      .lead =
          "Each design runs at its camera's rate, or else at its highest. System power adds DRAM and the "
          "processor; energy a frame is the accelerator's and DRAM's. In brackets are the ranges."};
  Table headline{2,
                 {"Design", "Technology", "MHz", "latency ms", "max fps", "accelerator W",
                  "power x latency mJ", "mJ a frame"}};
  if (comparison.entries.front().summary.accuracy) headline.header.emplace_back("accuracy %");
  Table power{1, {"Design", "at fps", "dynamic W", "idle W", "accelerator W", "system W"}};
  for (const Entry& entry : comparison.entries) {
    const Summary& summary = entry.summary;
    const auto watts = [&](Drains drains) { return ranged_cell(summary.watts(drains)); };
    headline.rows.push_back(
        {entry.label(), summary.technology.name, fmt::format("{}", summary.design.clock_mhz),
         figure(summary.latency_ms), figure(summary.max_fps), watts(kAccelerator),
         ranged_cell(summary.power_latency_mj()), ranged_cell(summary.energy_per_frame_mj())});
    if (summary.accuracy) headline.rows.back().push_back(figure(100 * *summary.accuracy));
    power.rows.push_back({entry.label(), figure(summary.fps()), watts(kDynamic), watts(kIdle),
                          watts(kAccelerator), watts(kSystem)});
    for (const std::string& note : {entry.note, estimates_note(summary.design)}) {
      if (!note.empty()) section.remarks.push_back({entry.name(), note});
    }
  }
  section.figures.push_back(
      {{"designs", "Latency, power and energy, on logarithmic scales"}, drawn(design_chart(comparison))});
  section.tables = {{{"designs", "Speed, power and energy"}, headline},
                    {{"power", "Dynamic, idle and system power", true}, power}};
  return section;
}

ReportSection lane_section(const Comparison& comparison) {
  if (!comparison.is_of_lanes) return {};
  const Summary& first = comparison.entries.front().summary;
  const bool is_fpga = first.technology.is_fpga();
  Table table{1, {"Lanes", "weight bits", "activation bits", "number"}};
  const auto add_headings = [&](std::initializer_list<const char*> headings) {
    table.header.insert(table.header.end(), headings.begin(), headings.end());
  };
  if (first.accuracy) add_headings({"accuracy %"});
  is_fpga ? add_headings({"LUTs", "DSPs", "block RAMs"}) : add_headings({"mm2"});
  add_headings({"us for a frame", "max fps", "dynamic uJ a frame", "uJ a frame"});
  RowChart chart;
  if (first.accuracy) chart.panels.push_back({"Errors (%)", true});
  for (const char* title : {is_fpga ? "LUTs" : "Area (mm2)", "A frame's latency (us)", "Dynamic energy (uJ)"})
    chart.panels.push_back({title, true});

  for (const Entry& entry : comparison.entries) {
    const Summary& summary = entry.summary;
    const Design& design = summary.design;
    const Cost& cost = summary.resources.total.cost;
    const double area = is_fpga ? cost.luts : summary.resources.total.area_mm2(),
                 latency_us = 1e3 * pipeline_latency_ms(design);
    const Ranged dynamic_uj = summary.watts(kDynamic) * (1e3 * summary.power.frame_ms);
    auto& row = table.rows.emplace_back(Table::Row{entry.label(), std::to_string(design.weight_bits()),
                                                   std::to_string(design.stream.activation_bits),
                                                   grouped(lanes_of(design, Design::kNnpeEngine))});
    if (summary.accuracy) row.push_back(fmt::format("{:.2f}", 100 * *summary.accuracy));
    row.push_back(is_fpga ? grouped(area) : figure(area));
    if (is_fpga) row.insert(row.end(), {grouped(cost.dsps), fmt::format("{:g}", cost.block_rams)});
    row.insert(row.end(), {figure(latency_us), grouped(summary.max_fps), ranged_cell(dynamic_uj),
                           ranged_cell(summary.energy_per_frame_mj() * 1e3)});

    constexpr double kLeastErrors = 0.01;  // that a logarithmic scale shows
    std::vector<Ranged> dots{{area}, {latency_us}, dynamic_uj};
    if (summary.accuracy) dots.insert(dots.begin(), {std::max(kLeastErrors, 100 - 100 * *summary.accuracy)});
    chart.labels.push_back(entry.name());
    for (auto panel = chart.panels.begin(); const Ranged& ranged : dots)
      panel++->cells.push_back(dot_cell(ranged, "", entry, entry.is_sound()));
  }
  chart.legend = dot_legend(chart.panels.front().cells);
  return {.title = "Types of lane",
          .lead = fmt::format("One stream on {} at {:g} MHz, with as many lanes of each type as {} frames a "
                              "second take. Latency is one frame's way "
                              "through the stages. The last column adds idle power and DRAM.",
                              first.technology.name, first.design.clock_mhz,
                              grouped(first.design.stream.target_fps)),
          .figures = {{{"lanes", "Each type of lane, on logarithmic scales"}, drawn(chart)}},
          .tables = {{{"lanes", "Accuracy, area, latency and energy"}, table}}};
}

ReportSection gain_section(const Comparison& comparison, Against against) {
  constexpr std::array kTitles{"Against the baseline", "Non-MAC against MAC", "ASIC against FPGA",
                               "Estimates without RTL"};
  constexpr std::array kLeads{
      "", "Each design stands against the same design with multipliers for lanes, on the same bus and DRAM. ",
      "A ratio here holds the change of process and clock, and whatever else the two designs differ in. ",
      "These options change power and area alone. "};
  const std::vector<Gain> gains = comparison.gains_against(against);
  if (gains.empty()) return {};
  Table table{2,
              {"Design", "Against", "latency", "frame rate", "power", "dynamic power", "power x latency",
               "energy a frame"}};
  for (const Gain& gain : gains) {
    auto& row = table.rows.emplace_back(
        Table::Row{comparison.entries[gain.design].label(), comparison.entries[gain.baseline].label()});
    for (const Ranged& ratio :
         {gain.latency, gain.frame_rate, gain.power, gain.dynamic_power, gain.power_latency, gain.energy})
      row.push_back(ranged_cell(ratio, "x"));
  }
  const auto kind = static_cast<std::size_t>(against);
  const std::string name = fmt::format("against {}", kAgainstNames.at(kind));
  return {.title = kTitles.at(kind),
          .lead = fmt::format("{}Above 1x, the design is the better.", kLeads.at(kind)),
          .figures = {{{name, fmt::format("{}, on logarithmic scales", kTitles.at(kind))},
                       drawn(gain_chart(comparison, gains))}},
          .tables = {{{name, "Every ratio, with its range", against == Against::kPlain}, table}}};
}

}  // namespace hydrate
