#include "app/report/report.hpp"

#include <algorithm>

#include "model/base/error.hpp"

namespace hydrate {
namespace {

// Each listed design has figures of its own, so a page cannot hold many more. A sweep can.
constexpr std::size_t kMostRuns = 64;

// A sweep names a network as its file does, from its own folder.
PointCloud& cloud_of(std::vector<PointCloud>& clouds, const ReportOptions& options,
                     const std::string& network) {
  for (std::size_t i = 0; i < options.networks.size(); ++i) {
    if (std::filesystem::path(options.networks[i]).filename() == std::filesystem::path(network).filename())
      return clouds[i];
  }
  const auto found = std::ranges::find(clouds, network, &PointCloud::network);
  return found != clouds.end() ? *found : clouds.emplace_back(PointCloud{network});
}

}  // namespace

Report make_report(const SharedOptions& shared, const ReportOptions& options, const Progress& progress) {
  if (const std::size_t runs = listed_designs(options).size() * options.networks.size(); runs > kMostRuns) {
    refuse(
        "designs times networks come to {}, and a report takes at most {}: sweep them with 'hydrate "
        "explore', and give "
        "its folder as --sweep",
        runs, kMostRuns);
  }
  Report report{.command = options.command_line, .settings = shared.settings};
  for (const std::string& network : options.networks) {
    const std::string name = open_network({.name_or_file = network, .with_values = false}).name;
    if (std::ranges::count(report.clouds, name, &PointCloud::network) > 0)
      refuse("--network {}: two networks are named '{}', so the report could not tell them apart", network,
             name);
    report.clouds.push_back({name});
  }
  if (options.sweep) {
    report.sweep = read_sweep_results(*options.sweep, [&](const SweepPoint& point) {
      cloud_of(report.clouds, options, point.network).add(point);
    });
  }
  for (std::size_t i = 0; i < options.networks.size(); ++i)
    report.clouds[i].add(
        report.comparisons.emplace_back(compare_designs(shared, options, options.networks[i], progress)));
  report.inputs = report_inputs(options, report.comparisons);
  return report;
}

std::set<std::string> refitting_notes(const Report& report) {
  std::set<std::string> notes;
  for (const Comparison& comparison : report.comparisons) {
    for (const Entry& entry : comparison.entries) notes.insert(stale_note(entry.summary));
  }
  notes.erase("");
  return notes;
}

}  // namespace hydrate
