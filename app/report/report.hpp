// All that a report has found, and the files for programs that hold it.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/report/comparison.hpp"
#include "app/report/inputs.hpp"
#include "app/report/point_cloud.hpp"

namespace hydrate {

struct Report {
  std::string command;
  std::vector<std::string> settings;  // KEY=VALUE, in every design
  std::vector<ReportInput> inputs;
  std::vector<Comparison> comparisons;  // one a network
  std::optional<SweepOverview> sweep;
  std::vector<PointCloud> clouds;  // one for each network of the comparisons and of the sweep
};

Report make_report(const SharedOptions& shared, ReportOptions options, const Progress& progress);

// What a reader must know before trusting a comparison's figures.
std::vector<std::string> cautions_on(const Comparison& comparison);

// For each technology whose coefficients are older than the RTL, how to fit them again.
std::set<std::string> refitting_notes(const Report& report);

// `files` are those written with it.
std::string report_json(const Report& report, const std::vector<std::string>& files);
// The `files` of an earlier report.json; none if it is not one.
std::vector<std::string> files_of_report(const std::filesystem::path& json);

std::string designs_csv(const Report& report);
std::string layers_csv(const Report& report);

}  // namespace hydrate
