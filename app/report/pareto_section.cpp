#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/report/pareto_plot.hpp"
#include "app/report/sections.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kMostPlots = 6;
constexpr std::size_t kMostListed = 20;  // points of a front, in a table that is not folded

Table front_table(const PointCloud& cloud, const std::vector<Objective>& objectives) {
  Table table{4, {"Point", "Technology", "Front", "Design file"}};
  for (const Objective& objective : objectives) table.header.push_back(figure_title(objective.figure));
  for (const CloudPoint& point : cloud.points) {
    if (point.standing != Standing::kFront) continue;
    Table::Row& row = table.rows.emplace_back(Table::Row{std::to_string(point.number)});
    for (const char* column : {"technology", "front", "design file"})
      row.push_back(cloud.text(point, column));
    for (const Objective& objective : objectives)
      row.push_back(figure(point.figure(cloud.figure_columns.find(objective.figure))));
  }
  return table;
}

std::vector<Remark> sweep_remarks(const PointCloud& cloud, const SweepOverview& sweep) {
  const auto count = [](std::int64_t number) { return grouped(static_cast<double>(number)); };
  std::vector<Remark> remarks;
  for (const auto& [name, least, most] : sweep.limits) {
    if (least)
      remarks.push_back({"Constraint", fmt::format("{} is at least {:g}.", figure_title(name), *least)});
    if (most)
      remarks.push_back({"Constraint", fmt::format("{} is at most {:g}.", figure_title(name), *most)});
  }
  if (cloud.unsimulated > 0)
    remarks.push_back(
        {"Not shown", fmt::format("{} of the points, which were ruled out before any simulation.",
                                  count(cloud.unsimulated))});
  if (std::ranges::count(cloud.points, Standing::kBeside, &CloudPoint::standing) > 0)
    remarks.push_back(
        {"Named designs", "They run as this report has them, without the sweep's settings or constraints."});
  if (cloud.stride > 1)
    remarks.push_back(
        {"Sampled", fmt::format("Off the front, one point in {} is shown.", count(cloud.stride))});
  if (sweep.version != HYDRATE_VERSION)
    remarks.push_back({"Version", fmt::format("The sweep was run by hydrate {}.", sweep.version)});
  for (const std::string& note : sweep.notes) remarks.push_back({"From the sweep", note});
  return remarks;
}

}  // namespace

ReportSection pareto_section(const PointCloud& cloud, const std::optional<SweepOverview>& sweep) {
  ReportSection section{.title = "Pareto front",
                        .lead =
                            "A design is on its front where no other that fits and keeps up is both faster "
                            "and takes less energy.",
                        .points = [&cloud] { return cloud.json(); },
                        .on_terminal = false};
  std::vector<Objective> objectives;
  if (sweep && cloud.sweep_points > 0) {
    const Table front = front_table(cloud, sweep->objectives);
    const std::size_t on_front = front.rows.size();
    if (on_front > 0)
      section.tables.push_back({{"pareto", "The points on a front", on_front > kMostListed}, front});
    section.lead = fmt::format(
        "The sweep {} {} a space of {} points. On this network it visited {}, of which {} {} on a front.",
        sweep->sweep, sweep->searched ? "searched" : "covered", grouped(static_cast<double>(sweep->space)),
        grouped(static_cast<double>(cloud.sweep_points)), grouped(static_cast<double>(on_front)),
        on_front == 1 ? "is" : "are");
    section.remarks = sweep_remarks(cloud, *sweep);
    section.on_terminal = true;
    objectives = sweep->objectives;
  }
  const bool is_whole_front = objectives.size() != 1 && objectives.size() <= 2;
  for (const char* name : {"latency_ms", "energy_per_frame_mj"}) {
    if (objectives.size() < 2 && std::ranges::count(objectives, name, &Objective::figure) == 0)
      objectives.push_back({name});
  }
  for (std::size_t up = 1; up < objectives.size(); ++up) {
    for (std::size_t across = 0; across < up && section.figures.size() < kMostPlots; ++across) {
      const ParetoPlot plot{cloud, objectives[across], objectives[up], is_whole_front};
      section.figures.push_back(
          {{"pareto", figure_title(plot.up.figure) + " against " + figure_title(plot.across.figure), up > 1},
           plot});
    }
  }
  if (objectives.size() * (objectives.size() - 1) / 2 > kMostPlots)
    section.remarks.push_back(
        {"Objectives", "Only the first four are plotted; each point's figures hold them all."});
  return section;
}

}  // namespace hydrate
