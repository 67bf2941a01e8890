#include "app/explore/explore_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "app/explore/results_json.hpp"
#include "app/table.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kMostRows = 20;  // of a front
constexpr std::size_t kMostSettings = 5;
constexpr std::size_t kMostReasons = 5;

using Names = std::vector<std::pair<std::string, std::string>>;

Names names_of(const SweepPoint& point) {
  Names names{{"design", point.design}, {"technology", point.technology}};
  for (const auto& [key, value] : point.settings) names.emplace_back(key, plain_value(value));
  return names;
}

std::vector<std::string> shown_figures(const SweepOverview& overview) {
  std::vector<std::string> figures;
  for (const Objective& objective : overview.objectives) figures.push_back(objective.figure);
  for (const FigureLimit& limit : overview.limits) {
    if (std::ranges::find(figures, limit.figure) == figures.end()) figures.push_back(limit.figure);
  }
  return figures;
}

std::string figure_cell(const Figures& figures, const std::string& name) {
  return figures.contains(name) ? figure(figures.at(name)) : "-";
}

std::string front_text(std::span<const ParetoPoint> front, const ExploreOutput& output) {
  // The settings that tell the points apart; a lone point shows its first ones.
  const Names first = names_of(front[0].point);
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < first.size(); ++column) {
    const auto differs = [&](const ParetoPoint& each) {
      return names_of(each.point)[column] != first[column];
    };
    if (column == 0 ? output.several_designs : front.size() == 1 || std::ranges::any_of(front, differs))
      columns.push_back(column);
  }
  std::string hidden;
  if (columns.size() > kMostSettings) {
    hidden = fmt::format("Of {} settings that {}, {} are shown; results.csv has them all.\n", columns.size(),
                         front.size() == 1 ? "it has" : "differ", kMostSettings);
    columns.resize(kMostSettings);
  }
  const std::vector<std::string> figures = shown_figures(output.found.overview);
  Table table{1 + columns.size(), {"Point"}};
  for (const std::size_t column : columns) table.header.push_back(first[column].first);
  table.header.insert(table.header.end(), figures.begin(), figures.end());

  const std::size_t rows = std::min(front.size(), kMostRows);
  for (std::size_t row = 0; row < rows; ++row) {
    const SweepPoint& point = front[rows == 1 ? 0 : row * (front.size() - 1) / (rows - 1)].point;
    Table::Row& cells = table.rows.emplace_back(1, fmt::to_string(point.number));
    for (const std::size_t column : columns) cells.push_back(names_of(point)[column].second);
    for (const std::string& name : figures) cells.push_back(figure_cell(point.figures, name));
  }
  const std::string& label = front[0].point.front;
  return fmt::format("\nPareto front{}: {} point{}{}\n{}", label.empty() ? "" : " for " + printable(label),
                     grouped(front.size()), front.size() == 1 ? "" : "s",
                     rows < front.size() ? fmt::format(", of which {} are shown", rows) : "",
                     table.text() + hidden);
}

std::string verification_text(const Harvest& found, bool is_fresh) {
  Table table{2, {"Point", "co-simulation", "comparisons"}};
  const std::array figures{"accelerator_power_w", "system_power_w", "energy_per_frame_mj"};
  table.header.insert(table.header.end(), figures.begin(), figures.end());
  std::string notes;
  for (const auto& [index, point] : found.pareto) {
    if (!point.verification) continue;
    const Verification& verified = *point.verification;
    table.rows.push_back(
        {fmt::to_string(point.number), verified.passed ? "passed" : "FAILED", grouped(verified.compared)});
    for (const char* name : figures)
      table.rows.back().push_back(
          fmt::format("{} ({})", figure_cell(verified.figures, name), figure_cell(point.figures, name)));
    if (!verified.note.empty())
      notes += paragraph(fmt::format("Point {}{}: {}", point.number,
                                     verified.passed ? ", with real activity" : "", verified.note));
  }
  if (table.rows.empty()) return "";
  if (!is_fresh)
    notes += fmt::format("These verdicts are from an earlier --verify, and cover {} of {} Pareto points.\n",
                         table.rows.size(), found.pareto.size());
  return "\nPower from real activity, and in brackets the sweep's\n" + table.text() + notes;
}

}  // namespace

std::string explore_text(const ExploreOutput& output) {
  const Harvest& found = output.found;
  const SweepOverview& overview = found.overview;
  std::string text = paragraph(fmt::format(
      "Sweep {}: {} {} point{}; {} simulated{}, {} feasible ({} s).", overview.sweep,
      overview.searched ? fmt::format("searched {} of", grouped(overview.points)) : "all of",
      grouped(overview.space), overview.space == 1 ? "" : "s", grouped(overview.simulated),
      output.resumed > 0 ? fmt::format(" (earlier runs had left {})", grouped(output.resumed)) : "",
      grouped(overview.feasible), figure(output.host_seconds)));
  if (output.damaged_lines > 0)
    text +=
        fmt::format("Damaged lines in the journal, whose points were run again: {}\n", output.damaged_lines);

  for (auto begin = found.pareto.begin(); begin != found.pareto.end();) {
    const auto end = std::find_if(begin, found.pareto.end(),
                                  [&](auto& each) { return each.point.front != begin->point.front; });
    text += front_text({begin, end}, output);
    begin = end;
  }
  text += verification_text(found, output.verified_now);
  if (!found.reasons.empty()) text += "\nThe commonest reasons for infeasibility, each with an example\n";
  for (std::size_t rank = 0; rank < std::min(found.reasons.size(), kMostReasons); ++rank) {
    const auto& [constraint, points, example] = found.reasons[rank];
    text += paragraph(fmt::format("{} x {}. {}", grouped(points), constraint, example));
  }
  for (const std::string& note : overview.notes) text += '\n' + paragraph(note);
  return text + fmt::format("\nIn {}: results.csv, results.json{}\n", printable(output.folder.string()),
                            found.pareto.empty() ? "" : ", and the front's designs as pareto/point-N.toml");
}

std::string explore_json(const ExploreOutput& output) {
  Json json = overview_json(output.found.overview);
  json.update({{"resumed", output.resumed},
               {"damaged_lines", output.damaged_lines},
               {"host_seconds", output.host_seconds},
               {"folder", output.folder.string()},
               {"reasons", Json::array()},
               {"pareto", Json::array()}});
  for (const auto& [constraint, points, example] : output.found.reasons)
    json["reasons"].push_back({{"constraint", constraint}, {"points", points}, {"example", example}});
  for (const ParetoPoint& pareto : output.found.pareto) json["pareto"].push_back(point_json(pareto.point));
  return dumped(json);
}

}  // namespace hydrate
