#include "app/report/report.hpp"

#include <algorithm>

#include "model/base/error.hpp"

namespace hydrate {
namespace {

// Each listed design has figures of its own, so a page cannot hold many more. A sweep can.
constexpr std::size_t kMostRuns = 64;

// Each of the report's networks takes the points of a network with the same contents, and of several such
// the one of its name. The sweep's other networks get clouds of their own.
void add_sweep(Report& report, const SharedOptions& shared, const std::vector<std::string>& networks,
               const std::filesystem::path& folder) {
  std::vector<PointCloud> swept;
  SweepOverview sweep = read_sweep_results(folder, [&](const SweepPoint& point) {
    const auto found = std::ranges::find(swept, point.network, &PointCloud::network);
    (found != swept.end() ? *found : swept.emplace_back(PointCloud{point.network})).add(point);
  });
  for (const bool by_name_too : {true, false}) {
    for (std::size_t i = 0; i < networks.size(); ++i) {
      if (report.clouds[i].sweep_points > 0) continue;
      const std::string digest = digest_of_network(networks[i], shared.sizes, shared.cnn_alone);
      const auto same = std::ranges::find_if(swept, [&](const PointCloud& cloud) {
        return sweep.network_digests[cloud.network] == digest &&
               (!by_name_too || std::filesystem::path(cloud.network).stem() == report.clouds[i].network);
      });
      if (same == swept.end()) continue;
      same->network = report.clouds[i].network;
      report.clouds[i] = std::move(*same);
      swept.erase(same);
    }
  }
  for (PointCloud& cloud : swept) {
    if (std::ranges::count(report.clouds, cloud.network, &PointCloud::network) > 0)
      cloud.network += " as the sweep had it";
    report.clouds.push_back(std::move(cloud));
  }
  report.sweep = std::move(sweep);
}

}  // namespace

Report make_report(const SharedOptions& shared, ReportOptions options, const Progress& progress) {
  if (options.lanes && options.designs.empty()) options.designs = {"lanes"};
  if (options.networks.empty())
    options.networks = {
        shared.network_request(shared.stated_design(listed_designs(options)[0]), false).name_or_file};
  if (const std::size_t runs = listed_designs(options).size() * options.networks.size(); runs > kMostRuns) {
    refuse(
        "designs times networks come to {}, and a report takes at most {}: sweep them with 'hydrate "
        "explore', and give "
        "its folder as --sweep",
        runs, kMostRuns);
  }
  Report report{.command = options.command_line, .settings = shared.settings};
  for (const std::string& network : options.networks) {
    const std::string name =
        open_network({.name_or_file = network, .with_values = false, .sizes = shared.sizes}).name;
    if (std::ranges::count(report.clouds, name, &PointCloud::network) > 0)
      refuse("--network {}: two networks are named '{}', so the report could not tell them apart", network,
             name);
    report.clouds.push_back({name});
  }
  if (options.sweep) add_sweep(report, shared, options.networks, *options.sweep);
  for (std::size_t i = 0; i < options.networks.size(); ++i)
    report.clouds[i].add(report.comparisons.emplace_back(
        (options.lanes ? compare_lanes : compare_designs)(shared, options, options.networks[i], progress)));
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
