// Each refers to what it is given. One that has nothing to show is dropped.
#pragma once

#include "app/drawing/row_chart.hpp"
#include "app/report/document.hpp"
#include "app/report/report.hpp"

namespace hydrate {

ReportSection conclusion_section(const Comparison& comparison);
ReportSection timeline_section(const Comparison& comparison);
ReportSection bottleneck_section(const Comparison& comparison);
ReportSection lane_section(const Comparison& comparison);
ReportSection design_section(const Comparison& comparison);
ReportSection gain_section(const Comparison& comparison, Against against);
ReportSection utilisation_section(const Comparison& comparison);
ReportSection roofline_section(const Comparison& comparison);
ReportSection energy_section(const Comparison& comparison);
ReportSection resource_section(const Comparison& comparison);
ReportSection paper_section(const Comparison& comparison);
ReportSection pareto_section(const PointCloud& cloud, const std::optional<SweepOverview>& sweep);

DrawAtWidth drawn(drawing::RowChart chart);

// The listed designs, from the lead and the baseline on. The page folds the figures of all others.
struct ShownEntry {
  const Entry& entry;
  bool is_lead = false;
  bool folded = false;
};
std::vector<ShownEntry> shown_entries(const Comparison& comparison);

// "2.1 (1.5-3.2)"
std::string ranged_cell(const Ranged& ranged, const std::string& unit = "");

// Hollow where a design is not sound.
drawing::Paint dot_paint(drawing::Colour colour, bool is_sound);
constexpr const char* kUnsound = "does not fit or keep up, estimate or assumed";

}  // namespace hydrate
