// Scripts rely on these keys. docs/report.md lists them.
#include <fstream>

#include "app/power_output.hpp"
#include "app/report/bottleneck.hpp"
#include "app/report/paper_claims.hpp"
#include "app/report/report.hpp"
#include "app/summary_json.hpp"

namespace hydrate {
namespace {

constexpr int kReportFormat = 1;

Json entry_json(const Entry& entry) {
  Json json = summary_json(entry.summary);
  const auto [engine, cause, sentence] = find_bottleneck(entry);
  json["assumed"] = entry.assumed;
  json["note"] = entry.note;
  json["bottleneck"] = {{"engine", engine}, {"cause", cause}, {"sentence", sentence}};
  return json;
}

Json gain_json(const Comparison& comparison, const Gain& gain) {
  const Entry& design = comparison.entries[gain.design];
  const Entry& baseline = comparison.entries[gain.baseline];
  Json json{{"design", design.name()},
            {"baseline", baseline.name()},
            {"against", kAgainstNames.at(static_cast<std::size_t>(gain.against))},
            {"assumed", design.assumed || baseline.assumed},
            {"estimate", has_estimates(design.stated) || has_estimates(baseline.stated)},
            {"latency", gain.latency.value},
            {"frame_rate", gain.frame_rate.value}};
  add_ranged(json, "power", "", gain.power);
  add_ranged(json, "dynamic_power", "", gain.dynamic_power);
  add_ranged(json, "power_latency", "", gain.power_latency);
  add_ranged(json, "energy", "", gain.energy);
  return json;
}

Json claim_json(const Claim& claim) {
  return {{"figure", claim.what},       {"unit", claim.unit},
          {"paper", claim.paper},       {"paper_is_lower_bound", claim.paper_is_least},
          {"model", claim.model.value}, {"model_range", range_json(claim.model)},
          {"verdict", claim.verdict()}, {"assumed", claim.assumed},
          {"reason", claim.reason}};
}

}  // namespace

std::string report_json(const Report& report, const std::vector<std::string>& files) {
  Json json{{"format", kReportFormat},
            {"version", HYDRATE_VERSION},
            {"command", report.command},
            {"settings", report.settings}};
  for (const char* list : {"inputs", "networks", "notes", "designs", "ratios", "paper"})
    json[list] = Json::array();
  for (const auto& [kind, path, digest] : report.inputs)
    json["inputs"].push_back({{"kind", kind}, {"path", path}, {"digest", digest}});
  for (const Comparison& comparison : report.comparisons) {
    const auto add = [&](const char* list, Json item) {
      item["network"] = comparison.network;
      json[list].push_back(std::move(item));
    };
    json["networks"].push_back(comparison.network);
    for (const std::string& note : cautions_on(comparison))
      json["notes"].push_back(report.comparisons.size() > 1 ? "On " + comparison.network + ": " + note
                                                            : note);
    for (const Entry& entry : comparison.entries) add("designs", entry_json(entry));
    for (const Gain& gain : comparison.gains) add("ratios", gain_json(comparison, gain));
    for (const Claim& claim : paper_claims(comparison)) add("paper", claim_json(claim));
  }
  for (const std::string& note : refitting_notes(report)) json["notes"].push_back(note);
  json["files"] = files;
  return dumped(json);
}

std::vector<std::string> files_of_report(const std::filesystem::path& json) {
  try {
    return Json::parse(std::ifstream(json)).at("files");
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace hydrate
