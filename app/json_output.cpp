// Scripts rely on these keys. docs/commands.md lists them.
#include <fmt/format.h>

#include "app/json.hpp"
#include "app/network_notes.hpp"
#include "app/power_output.hpp"
#include "app/run_output.hpp"
#include "app/stream_output.hpp"
#include "app/summary_json.hpp"
#include "model/import/accuracy.hpp"
#include "model/network/graph.hpp"

namespace hydrate {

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

void add_ranged(Json& json, const std::string& name, const std::string& unit, const Ranged& figure) {
  json[name + unit] = figure.value;
  json[name + "_range" + unit] = range_json(figure);
}

Json summary_json(const Summary& summary) {
  const Power& power = summary.power;
  Json json{{"design", summary.design.name},
            {"technology", summary.technology.name},
            {"clock_mhz", summary.design.clock_mhz},
            {"latency_ms", summary.latency_ms},
            {"worst_latency_ms", summary.worst_latency_ms},
            {"max_fps", summary.max_fps},
            {"fps", summary.fps()},
            {"dram_bytes", summary.dram_bytes()},
            {"memory_load", summary.memory_load()}};
  add_ranged(json, "accelerator_power", "_w", summary.watts(kAccelerator));
  add_ranged(json, "dynamic_power", "_w", summary.watts(kDynamic));
  add_ranged(json, "idle_power", "_w", summary.watts(kIdle));
  add_ranged(json, "system_power", "_w", summary.watts(kSystem));
  add_ranged(json, "power_latency", "_mj", summary.power_latency_mj());
  add_ranged(json, "energy_per_frame", "_mj", summary.energy_per_frame_mj());
  for (std::size_t drain = 0; drain < kDrainNames.size(); ++drain) {
    const Ranged watts = summary.watts({static_cast<Drain>(drain)});
    json["power_w"][kDrainNames[drain]] = watts.value;
    json["power_range_w"][kDrainNames[drain]] = range_json(watts);
  }
  json["estimates"] = Json::array();
  if (summary.design.estimate.compute_in_memory) json["estimates"].push_back("compute_in_memory");
  if (summary.design.estimate.associative_memory) json["estimates"].push_back("associative_memory");
  if (summary.accuracy) json["accuracy"] = *summary.accuracy;
  if (summary.design.stream.enabled) json["stream"] = stream_json(summary.design);
  json["stale_fits"] = summary.stale_fits;
  json["resources"] = resources_json(summary);
  for (const Work& block : summary.blocks) json["blocks"][block.name] = work_json(block, summary.design);
  for (const Work& engine : summary.engines) {
    Json work = work_json(engine, summary.design);
    work["idle_ms"] = std::max(0.0, power.frame_ms - summary.design.milliseconds(engine.cycles()));
    json["engines"][engine.name] = work;
  }
  return json;
}

namespace {

Json operands_json(const Operands& operands) {
  return {{"activation_density", operands.activation_density},
          {"weight_density", operands.weight_density},
          {"activation_flips", operands.activation_flips},
          {"weight_flips", operands.weight_flips},
          {"product_flips", operands.product_flips},
          {"product_changes", operands.product_changes},
          {"sum_flips", operands.sum_flips},
          {"vector_flips", operands.vector_flips},
          {"vector_turns", operands.vector_turns},
          {"residual_flips", operands.residual_flips}};
}

Json layers_json(const RunOutput& run) {
  const Design& design = run.summary.design;
  Json layers = Json::array();
  for (std::size_t i = 0; i < run.summary.layers.size(); ++i) {
    const TaskActivity& task = run.result.measurement.tasks[i];
    layers.push_back({{"name", task.name}, {"engine", design.engine_name(task.engine)}});
    layers.back().update(work_json(run.summary.layers[i], design));
    if (task.operands) layers.back()["operands"] = operands_json(*task.operands);
  }
  return layers;
}

Json result_json(const RunOutput& run, const FrameResult& result) {
  Json json{{"frame", result.frame}, {"latency_ms", run.summary.design.milliseconds(result.latency)}};
  if (const auto& all = run.outputs.largest(); !all.empty()) {
    const std::vector<OutputValue>& largest = all.at(&result - run.result.measurement.results.data());
    if (scores_classes(run.network)) json["class"] = largest.front().index;
    for (const auto& [index, value] : largest)
      json["largest"].push_back({{"index", index}, {"value", value}});
  }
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
  Json origin{{"cnn", nullptr}, {"lstm", nullptr}, {"exemplars", nullptr}};
  for (const PartOrigin& part : origins_of(run.network)) origin[part.key] = part.origin;
  const auto& digest = measurement.output_digest;
  Json json{{"version", HYDRATE_VERSION},
            {"simulator", kSimulators.at(static_cast<std::size_t>(run.request.simulator))},
            {"rtl_blocks", run.request.rtl_blocks},
            {"network", run.network.name},
            {"video_pipeline", run.network.is_video_pipeline()},
            {"spacing", run.network.spacing},
            {"macs", count_products(run.network)},
            {"origin", origin},
            {"host_nodes", run.network.host_nodes},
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
  if (run.explains_power) json["power_terms"] = explanation_json(run.summary);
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

}  // namespace hydrate
