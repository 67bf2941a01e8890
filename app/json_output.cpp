// Scripts rely on these keys. docs/commands.md lists them.
#include <fmt/format.h>

#include "app/json.hpp"
#include "app/paper_claims.hpp"
#include "app/report_output.hpp"
#include "app/run_output.hpp"

namespace hydrate {
namespace {

Json work_json(const Work& work, const Design& design) {
  Json stalls;
  for (std::size_t i = 0; i < kStallCauses.size(); ++i) stalls[kStallCauses[i]] = work.stalls[i];
  return {{"busy_ms", design.milliseconds(work.busy_cycles)},
          {"stall_ms", design.milliseconds(work.stall_cycles())},
          {"busy_cycles", work.busy_cycles},
          {"stall_cycles", stalls},
          {"lane_utilisation", work.lane_utilisation ? Json(*work.lane_utilisation) : Json()},
          {"dram_bytes", work.dram_bytes},
          {"energy_mj", work.energy_mj}};
}

Json summary_json(const Summary& summary) {
  const Power& power = summary.power;
  const Resources& resources = summary.resources;
  Json json{{"design", summary.design.name},
            {"technology", summary.technology.name},
            {"clock_mhz", summary.design.clock_mhz},
            {"latency_ms", summary.latency_ms},
            {"worst_latency_ms", summary.worst_latency_ms},
            {"max_fps", summary.max_fps},
            {"fps", summary.fps()},
            {"accelerator_power_w", power.accelerator_w()},
            {"accelerator_power_range_w", {summary.least_accelerator_w(), summary.most_accelerator_w()}},
            {"system_power_w", power.system_w()},
            {"power_latency_mj", summary.power_latency_mj()},
            {"energy_per_frame_mj", power.energy_per_frame_mj()},
            {"dram_bytes", summary.dram_bytes()},
            {"memory_load", summary.memory_load()}};
  json["power_w"] = {{"logic", power.logic_w},        {"memory", power.memory_w}, {"bus", power.bus_w},
                     {"clock", power.clock_w},        {"static", power.static_w}, {"dram", power.dram_w},
                     {"processor", power.processor_w}};
  json["resources"] = {{"luts", resources.luts},
                       {"flip_flops", resources.flip_flops},
                       {"dsps", resources.dsps},
                       {"memory_bytes", resources.memory_bytes},
                       {"ram_blocks", resources.ram_blocks},
                       {"fits", summary.shortages.empty()}};
  for (const Work& block : summary.blocks) json["blocks"][block.name] = work_json(block, summary.design);
  for (const Work& engine : summary.engines) {
    Json work = work_json(engine, summary.design);
    work["idle_ms"] = std::max(0.0, power.frame_ms - summary.design.milliseconds(engine.cycles()));
    json["engines"][engine.name] = work;
  }
  return json;
}

Json layers_json(const RunOutput& run) {
  const Design& design = run.summary.design;
  Json layers = Json::array();
  for (std::size_t i = 0; i < run.summary.layers.size(); ++i) {
    const TaskActivity& task = run.result.measurement.tasks[i];
    layers.push_back({{"name", task.name}, {"engine", design.engine_name(task.engine)}});
    layers.back().update(work_json(run.summary.layers[i], design));
  }
  return layers;
}

Json result_json(const RunOutput& run, const FrameResult& result) {
  Json json{{"frame", result.frame}, {"latency_ms", run.summary.design.milliseconds(result.latency)}};
  if (!result.ranking) return json;
  const Ranking& ranking = *result.ranking;
  json["class"] = ranking.best;
  if (const std::string name = run.class_name(ranking.best); !name.empty()) json["class_name"] = name;
  json["distance"] = ranking.best_distance;
  if (ranking.second == kNoClass) return json;
  json["second_class"] = ranking.second;
  json["second_distance"] = ranking.second_distance;
  return json;
}

}  // namespace

std::string run_json(const RunOutput& run) {
  constexpr std::array kSimulators{"timing", "tlm", "cosim"};
  const Measurement& measurement = run.result.measurement;
  const Origin& origin = run.network.origin;
  const auto& digest = measurement.output_digest;
  Json json{{"version", HYDRATE_VERSION},
            {"simulator", kSimulators.at(static_cast<std::size_t>(run.request.simulator))},
            {"rtl_blocks", run.request.rtl_blocks},
            {"network", run.network.name},
            {"origin", {{"cnn", origin.cnn}, {"lstm", origin.lstm}, {"exemplars", origin.exemplars}}},
            {"video", run.request.video ? Json(run.request.video->string()) : Json()},
            {"notes", run.notes},
            {"frames", measurement.frames},
            {"dropped_frames", measurement.dropped_frames},
            {"cycles", measurement.cycles},
            {"output_digest", digest ? Json(fmt::format("{:016x}", *digest)) : Json()},
            {"host_seconds", run.result.host_seconds}};
  add_verdict(json, run.result, run.request, run.leads);
  json["faults"] = Json::array();
  for (const auto& [cycle, engine, status] : measurement.faults) {
    json["faults"].push_back({{"kind", fault_name(status)},
                              {"engine", engine ? Json(run.summary.design.engine_name(*engine)) : Json()},
                              {"status", status},
                              {"cycle", cycle}});
  }
  if (run.request.training_frames > 0) json["trained_class"] = run.network.classifier.classes;
  if (!measurement.trained_exemplar.empty()) {
    json["trained_exemplar"] = fmt::format("{:02x}", fmt::join(measurement.trained_exemplar, ""));
  }
  json.update(summary_json(run.summary));
  json["layers"] = layers_json(run);
  json["results"] = Json::array();
  for (const FrameResult& result : measurement.results) json["results"].push_back(result_json(run, result));
  return dumped(json);
}

std::string replay_json(const RunResult& result, const RunRequest& request, const Leads& leads) {
  Json json{{"version", HYDRATE_VERSION},
            {"layer", request.only_layer.value_or("")},
            {"frame", request.only_frame},
            {"cycles", result.measurement.cycles},
            {"host_seconds", result.host_seconds}};
  add_verdict(json, result, request, leads);
  return dumped(json);
}

std::string report_json(const Comparison& comparison) {
  Json json{{"version", HYDRATE_VERSION}, {"network", comparison.network}, {"settings", comparison.settings},
            {"notes", comparison.notes},  {"designs", Json::array()},      {"ratios", Json::array()},
            {"paper", Json::array()}};
  for (const Entry& entry : comparison.entries) {
    Json design = summary_json(entry.summary);
    design["assumed"] = entry.assumed;
    design["note"] = entry.note;
    json["designs"].push_back(design);
  }
  for (const Gain& gain : comparison.gains) {
    const Entry& baseline = comparison.entries[gain.baseline];
    json["ratios"].push_back({{"design", comparison.entries[gain.design].summary.design.name},
                              {"baseline", baseline.summary.design.name},
                              {"assumed", baseline.assumed},
                              {"latency", gain.latency},
                              {"power", gain.power},
                              {"power_latency", gain.power_latency},
                              {"energy", gain.energy}});
  }
  for (const Claim& claim : paper_claims(comparison)) {
    json["paper"].push_back({{"figure", claim.what},
                             {"unit", claim.unit},
                             {"paper", claim.paper},
                             {"paper_is_lower_bound", claim.paper_is_least},
                             {"model", claim.model},
                             {"assumed", claim.assumed},
                             {"gap", claim.gap}});
  }
  return dumped(json);
}

}  // namespace hydrate
