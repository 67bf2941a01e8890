#include "app/report/point_cloud.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/explore/figures.hpp"
#include "app/explore/results_json.hpp"
#include "app/report/bottleneck.hpp"
#include "app/table.hpp"
#include "model/design/design_keys.hpp"

namespace hydrate {
namespace {

using Texts = std::vector<std::pair<std::string, std::string>>;

template <typename Value>
void put(std::vector<Value>& row, std::size_t column, Value value, Value none) {
  if (row.size() <= column) row.resize(column + 1, none);
  row[column] = value;
}

void store(PointCloud& cloud, CloudPoint point, const Texts& texts, const Figures& figures) {
  for (const auto& [column, text] : texts) {
    if (!text.empty()) put(point.texts, cloud.text_columns.number(column), cloud.words.number(text), -1);
  }
  for (const auto& [column, value] : figures)
    put(point.figures, cloud.figure_columns.number(column), value, std::nan(""));
  cloud.points.push_back(std::move(point));
}

std::string verification_text(const Verification& verification) {
  return fmt::format("{} after {} comparisons. {}", verification.passed ? "Passed" : "Failed",
                     grouped(static_cast<double>(verification.compared)), verification.note);
}

// Short, but with every digit before the point.
std::string json_number(double value) {
  if (!std::isfinite(value)) return "null";
  return std::abs(value) < 1e4 ? fmt::format("{:.5g}", value) : fmt::format("{:.0f}", value);
}

Texts settings_of(Design design) {
  Texts settings;
  for (const Key& key : design_keys(design)) {
    if (key.name != "name" && key.name != "technology")
      settings.emplace_back(key.name, plain_value(key.value()));
  }
  return settings;
}

// FPGAs and ASICs do not compete.
Standing standing_among(const Entry& entry, const std::vector<Entry>& entries) {
  const auto costs = [](const Entry& of) {
    return std::pair{of.summary.latency_ms, of.summary.energy_per_frame_mj().value};
  };
  const auto dominates = [&](const Entry& other) {
    const auto ours = costs(entry), theirs = costs(other);
    return other.is_sound() && other.is_fpga() == entry.is_fpga() && theirs < ours &&
           theirs.second <= ours.second;
  };
  if (!entry.is_sound()) return Standing::kInfeasible;
  return std::ranges::any_of(entries, dominates) ? Standing::kDominated : Standing::kFront;
}

}  // namespace

int Vocabulary::number(const std::string& word) {
  const auto [place, is_new] = numbers_.try_emplace(word, words_.size());
  if (is_new) words_.push_back(word);
  return place->second;
}

int Vocabulary::find(const std::string& word) const {
  const auto found = numbers_.find(word);
  return found == numbers_.end() ? static_cast<int>(words_.size()) : found->second;
}

double CloudPoint::figure(int column) const {
  return column < std::ssize(figures) ? figures[column] : std::nan("");
}

void PointCloud::add(const SweepPoint& point) {
  ++sweep_points;
  if (!point.simulated) ++unsimulated;
  if (!point.simulated || (!point.pareto && point.number % stride != 0)) return;
  Texts texts{{"design", point.design}, {"technology", point.technology}, {"front", point.front}};
  for (const auto& [key, value] : point.settings) texts.emplace_back(key, plain_value(value));
  texts.insert(texts.end(), {{"fits", point.fits ? "yes" : "no"},
                             {"infeasible", point.reason},
                             {"design file", point.design_file}});
  if (point.verification) texts.emplace_back("co-simulation", verification_text(*point.verification));
  const Standing standing = point.pareto     ? Standing::kFront
                            : point.feasible ? Standing::kDominated
                                             : Standing::kInfeasible;
  store(*this, {fmt::format("Point {}", point.number), point.number, standing, words.number(point.front)},
        texts, point.figures);
  if (point.pareto || ++sampled <= kMostCloudPoints) return;
  stride *= 2;
  sampled -= std::erase_if(points, [&](const CloudPoint& kept) {
    return kept.standing != Standing::kFront && kept.number % stride != 0;
  });
}

void PointCloud::add(const Comparison& comparison) {
  const bool beside = sweep_points > 0;
  std::set<std::string> shown(text_columns.words().begin(), text_columns.words().end());
  const Texts first = settings_of(comparison.entries.front().summary.design);
  for (const Entry& entry : comparison.entries) {
    if (beside && !entry.listed) continue;
    for (const auto& setting : settings_of(entry.summary.design)) {
      if (std::ranges::count(first, setting) == 0) shown.insert(setting.first);
    }
  }
  for (const Entry& entry : comparison.entries) {
    if (beside && !entry.listed) continue;
    Texts texts = settings_of(entry.summary.design);
    std::erase_if(texts, [&](const auto& setting) { return !shown.contains(setting.first); });
    texts.insert(texts.begin(), {"technology", entry.summary.technology.name});
    texts.insert(texts.end(), {{"fits", entry.fits() ? "yes" : "no"},
                               {"infeasible", entry.lag},
                               {"bottleneck", find_bottleneck(entry).sentence},
                               {"estimate", estimates_note(entry.stated)},
                               {"note", entry.note}});
    const Standing standing = beside ? Standing::kBeside : standing_among(entry, comparison.entries);
    store(*this, {entry.name(), 0, standing, words.number(entry.is_fpga() ? "FPGA" : "ASIC")}, texts,
          figures_of(entry.summary, true));
  }
}

std::string PointCloud::text(const CloudPoint& point, const std::string& column) const {
  const int place = text_columns.find(column);
  return place < std::ssize(point.texts) && point.texts[place] >= 0 ? words.words()[point.texts[place]] : "";
}

std::string PointCloud::json() const {
  std::vector<std::string> titles;
  for (const std::string& name : figure_columns.words()) titles.push_back(figure_title(name));
  std::string rows;
  for (const CloudPoint& point : points) {
    std::vector<std::string> digits;
    for (const double value : point.figures) digits.push_back(json_number(value));
    rows +=
        fmt::format("{}[{},{},[{}],[{}]]", rows.empty() ? "" : ",\n", one_line(point.name),
                    static_cast<int>(point.standing), fmt::join(point.texts, ","), fmt::join(digits, ","));
  }
  return fmt::format(R"({{"textColumns":{},"figureColumns":{},"words":{},"points":[{}]}})",
                     one_line(text_columns.words()), one_line(titles), one_line(words.words()), rows);
}

}  // namespace hydrate
