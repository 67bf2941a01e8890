#include "app/report/inputs.hpp"

#include <algorithm>

#include "app/explore/results_json.hpp"
#include "app/report/comparison.hpp"
#include "model/base/configs.hpp"
#include "model/base/digest.hpp"
#include "model/base/files.hpp"
#include "model/design/settings.hpp"
#include "model/power/rtl_digest.hpp"

namespace hydrate {

std::vector<ReportInput> report_inputs(const ReportOptions& options,
                                       const std::vector<Comparison>& comparisons) {
  std::vector<ReportInput> inputs;
  const auto add = [&](const char* kind, const std::filesystem::path& file) {
    std::string path = file.lexically_normal();
    if (path.starts_with((data_folder() / "configs" / "").string()))
      path = file.lexically_normal().lexically_relative(data_folder());
    if (std::ranges::count(inputs, path, &ReportInput::path) > 0) return;
    inputs.push_back({kind, path, hash_of_file(file)});
  };
  for (const std::string& design : listed_designs(options)) {
    for (const auto& file : config_chain("designs", design, kDefaultDesign)) add("design", file);
  }
  std::set<std::string> technologies;
  for (const Comparison& comparison : comparisons) {
    for (const Entry& entry : comparison.entries) technologies.insert(entry.stated.technology);
  }
  for (const std::string& technology : technologies) {
    for (const auto& file : config_chain("technologies", technology)) add("technology", file);
  }
  for (const std::string& network : options.networks) add("network", find_config("networks", network));
  if (options.sweep) add("sweep", *options.sweep / kResultsJson);
  if (options.test_data)
    inputs.push_back({"test data", *options.test_data, comparisons.front().test_data_digest});
  if (options.train_data)
    inputs.push_back({"training data", *options.train_data, comparisons.front().train_data_digest});
  const bool has_streams = std::ranges::any_of(
      comparisons.front().entries, [](const Entry& entry) { return entry.stated.stream.enabled; });
  inputs.push_back({"RTL", "rtl/", rtl_digest(data_folder() / "rtl", has_streams)});
  return inputs;
}

}  // namespace hydrate
