#include <fmt/core.h>

#include <algorithm>

#include "app/drawing/plot.hpp"
#include "app/report/sections.hpp"
#include "model/power/hardware.hpp"

namespace hydrate {
namespace {

using namespace drawing;

struct RoofPoint {
  std::string name;  // of a whole engine; empty for a layer
  int engine = 0;
  double per_byte = 0;
  double giga_ops = 0;  // a second
};

double peak_giga_ops(const Design& design, int engine) {
  return lanes_of(design, engine) * design.clock_mhz / 1e3 / design.lane.cycles_per_step;
}

std::vector<RoofPoint> roof_points(const Entry& entry) {
  const Design& design = entry.summary.design;
  std::vector<RoofPoint> points;
  const auto add = [&](const std::string& name, int engine, const Work& work) {
    if (!work.lane_utilisation) return;
    const double giga_ops = *work.lane_utilisation * peak_giga_ops(design, engine);
    points.push_back(
        {name, engine, giga_ops * design.milliseconds(work.cycles()) * 1e6 / work.dram_bytes, giga_ops});
  };
  for (std::size_t i = 0; i < entry.layer_engines.size(); ++i) {
    if (entry.layer_engines[i] == Design::kNnpeEngine) add("", Design::kNnpeEngine, entry.summary.layers[i]);
  }
  for (int engine = 0; engine < design.engines(); ++engine)
    add(design.engine_name(engine), engine, entry.summary.engines[engine]);
  return points;
}

Drawing draw_roofline(const Entry& entry, double width) {
  const Design& design = entry.summary.design;
  const double bandwidth = memory_gb_s(design);
  const std::vector<RoofPoint> points = roof_points(entry);
  const Paint layer{.fill = kSky, .stroke = kBlue, .width = 0.8}, whole{.fill = kOrange, .stroke = kInk};
  const Paint memory{.stroke = kInk, .width = 1.5}, lanes{.stroke = kMuted, .width = 1.5, .dashed = true};

  PlotAxis across{"Lane operations for each byte of DRAM traffic (op/B)", {}, true};
  PlotAxis up{"Lane operations while at work (Gop/s)", {}, true};
  for (const RoofPoint& point : points) {
    const double peak = peak_giga_ops(design, point.engine);
    for (const double per_byte : {point.per_byte, peak / bandwidth}) across.extent.include(per_byte);
    for (const double giga_ops : {point.giga_ops, 1.3 * peak}) up.extent.include(giga_ops);
  }
  Drawing drawing{width};
  append_legend(drawing, {{"a layer of the NNPE", layer, Symbol::kCircle},
                          {"a whole engine", whole, Symbol::kDiamond},
                          {fmt::format("bus and DRAM, {} GB/s", figure(bandwidth)), memory},
                          {"an engine's lanes", lanes}});
  Plot plot(drawing, across, up);
  const double foot = std::max(plot.x().least, plot.y().least / bandwidth);
  const double head = std::min(plot.x().most, plot.y().most / bandwidth);
  plot.line({plot.at(foot, foot * bandwidth), plot.at(head, head * bandwidth)}, memory);

  std::map<double, std::string> roofs;  // engines of one size share theirs
  for (const RoofPoint& point : points) {
    if (point.name.empty()) continue;
    std::string& names = roofs[peak_giga_ops(design, point.engine)];
    names += (names.empty() ? "" : ", ") + point.name;
  }
  for (const auto& [peak, names] : roofs)
    plot.line({plot.at(peak / bandwidth, peak), plot.at(plot.x().most, peak)}, lanes);
  for (const RoofPoint& point : points) {
    const bool is_layer = point.name.empty();
    plot.point(plot.at(point.per_byte, point.giga_ops), is_layer ? Symbol::kCircle : Symbol::kDiamond,
               is_layer ? 3.5 : 5.5, is_layer ? layer : whole);
  }
  for (const auto& [peak, names] : roofs)
    plot.name(plot.at(plot.x().most, peak), fmt::format("{}: {} Gop/s", names, figure(peak)),
              {.colour = kMuted});
  for (const RoofPoint& point : points) {
    if (!point.name.empty()) plot.name(plot.at(point.per_byte, point.giga_ops), point.name, {.bold = true});
  }
  return drawing;
}

}  // namespace

ReportSection roofline_section(const Comparison& comparison) {
  if (roof_points(comparison.entries.front()).empty()) return {};
  ReportSection section{
      .title = "Roofline",
      .lead =
          "A lane operation applies one weight. A point on the slope is held by memory, which all engines "
          "share, and one "
          "on a dashed roof by its engine's lanes. The gap below a roof is unfilled vectors and stalls.",
      .on_terminal = false};
  for (const ShownEntry& shown : shown_entries(comparison)) {
    const Entry& entry = shown.entry;
    section.figures.push_back(
        {{"roofline " + entry.name(), entry.label() + ": roofline, on logarithmic scales", !shown.is_lead},
         [&entry](double width) { return draw_roofline(entry, width); }});
  }
  return section;
}

}  // namespace hydrate
