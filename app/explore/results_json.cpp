#include "app/explore/results_json.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "model/base/error.hpp"

namespace hydrate {
namespace {

constexpr int kResultsFormat = 2;

std::optional<double> bound(const Json& limit, const char* name) {
  return limit.contains(name) ? std::optional(limit[name].get<double>()) : std::nullopt;
}

SweepOverview overview_of(const Json& json) {
  SweepOverview overview{.sweep = json.at("sweep"),
                         .version = json.at("version"),
                         .searched = json.at("searched"),
                         .space = json.at("space"),
                         .points = json.at("visited"),
                         .simulated = json.at("simulated"),
                         .feasible = json.at("feasible"),
                         .network_digests = json.at("network_digests"),
                         .notes = json.at("notes")};
  for (const Json& objective : json.at("objectives"))
    overview.objectives.push_back({objective.at("figure"), objective.at("maximise")});
  for (const Json& limit : json.at("limits"))
    overview.limits.push_back({limit.at("figure"), bound(limit, "least"), bound(limit, "most")});
  return overview;
}

SweepPoint point_of(const Json& json) {
  SweepPoint point{.number = json.at("point"),
                   .design = json.at("design"),
                   .technology = json.at("technology"),
                   .network = json.at("network"),
                   .front = json.at("front"),
                   .simulated = json.at("simulated"),
                   .fits = json.at("fits"),
                   .feasible = json.at("feasible"),
                   .pareto = json.at("pareto"),
                   .reason = json.at("reason"),
                   .figures = json.at("figures"),
                   .design_file = json.value("design_file", "")};
  for (const auto& [key, value] : json.at("settings").items()) point.settings.emplace_back(key, value.dump());
  if (json.contains("verification")) point.verification = verification_of(json["verification"]);
  return point;
}

}  // namespace

std::string one_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string plain_value(const std::string& toml) {
  return toml.starts_with('"') ? Json::parse(toml).get<std::string>() : toml;
}

Json overview_json(const SweepOverview& overview) {
  Json json{{"format", kResultsFormat},        {"version", overview.version},   {"sweep", overview.sweep},
            {"searched", overview.searched},   {"space", overview.space},       {"visited", overview.points},
            {"simulated", overview.simulated}, {"feasible", overview.feasible}, {"objectives", Json::array()},
            {"limits", Json::array()},         {"notes", overview.notes}};
  json["network_digests"] = overview.network_digests;
  for (const auto& [figure, maximise] : overview.objectives)
    json["objectives"].push_back({{"figure", figure}, {"maximise", maximise}});
  for (const auto& [figure, least, most] : overview.limits) {
    Json limit{{"figure", figure}};
    if (least) limit["least"] = *least;
    if (most) limit["most"] = *most;
    json["limits"].push_back(limit);
  }
  return json;
}

Json point_json(const SweepPoint& point) {
  Json json{{"point", point.number},        {"design", point.design},     {"technology", point.technology},
            {"network", point.network},     {"settings", Json::object()}, {"front", point.front},
            {"simulated", point.simulated}, {"fits", point.fits},         {"feasible", point.feasible},
            {"pareto", point.pareto},       {"reason", point.reason},     {"figures", point.figures}};
  // A design key's value reads the same as TOML and as JSON.
  for (const auto& [key, value] : point.settings) json["settings"][key] = Json::parse(value);
  if (!point.design_file.empty()) json["design_file"] = point.design_file;
  if (point.verification) json["verification"] = verification_json(*point.verification);
  return json;
}

Json verification_json(const Verification& verification) {
  return {{"passed", verification.passed},
          {"compared", verification.compared},
          {"note", verification.note},
          {"figures", verification.figures}};
}

Verification verification_of(const Json& json) {
  return {json.at("passed"), json.at("compared"), json.at("note"), json.at("figures")};
}

SweepOverview read_sweep_results(const std::filesystem::path& folder,
                                 const std::function<void(const SweepPoint&)>& take) {
  const std::string path = folder / kResultsJson;
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("{}: cannot be read: {}; 'hydrate explore' writes it", path, std::strerror(errno));
  std::string section;
  const auto keep = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    using Event = Json::parse_event_t;
    if (depth == 1 && event == Event::key) section = parsed;
    if (section == "format" && event == Event::value && parsed != kResultsFormat)
      refuse("{}: its format is {}, but this program reads only {}", path, parsed.dump(), kResultsFormat);
    if (section != "points" || depth != 2 || event != Event::object_end) return true;
    take(point_of(parsed));
    return false;
  };
  try {
    return overview_of(Json::parse(file, keep));
  } catch (const Json::exception& error) {
    refuse("{}: not the results of 'hydrate explore': {}", path, error.what());
  }
}

}  // namespace hydrate
