#include "app/verdict_output.hpp"

#include <fmt/core.h>

#include <array>

#include "app/json.hpp"
#include "app/table.hpp"

namespace hydrate {
namespace {

const char* name_of(Check check) {
  return std::array{"values", "transactions", "cycles"}.at(static_cast<int>(check));
}

struct LayerCycles {
  std::string name;
  Cycle model = 0;
  Cycle rtl = 0;
};

// Over the whole run. A strict check that passes has nothing to show, and one that fails has stopped short.
std::vector<LayerCycles> layer_cycles(const RunResult& result, const Verdict& verdict, Check check) {
  std::vector<LayerCycles> layers;
  if (check == Check::kCycles || !verdict.passed()) return layers;
  const auto cycles = [](const Activity& activity) { return activity.busy_cycles + activity.stall_cycles(); };
  for (std::size_t index = 0; index < verdict.rtl_tasks.size(); ++index) {
    const TaskActivity& ours = result.measurement.tasks[index];
    layers.push_back({ours.name, cycles(ours.activity), cycles(verdict.rtl_tasks[index].activity)});
  }
  return layers;
}

}  // namespace

std::string verdict_text(const RunResult& result, const RunRequest& request, const Leads& leads) {
  if (!result.verdict) return "";
  const Verdict& verdict = *result.verdict;
  std::string text;
  Table cycles{1, {"Layer, all frames", "model cycles", "RTL cycles", "RTL less model"}};
  for (const auto& [name, model, rtl] : layer_cycles(result, verdict, request.check)) {
    cycles.rows.push_back(
        {name, grouped(model), grouped(rtl), rtl == model ? "0" : fmt::format("{:+}", rtl - model)});
  }
  if (!cycles.rows.empty()) text += '\n' + cycles.text();

  Table compared{1, {"Compared", "count"}};
  for (const auto& [kind, count] : verdict.compared) compared.rows.push_back({kind, grouped(count)});
  text += '\n' + compared.text() + '\n';
  for (const char* label = "First divergence: "; const std::string& mismatch : verdict.first_mismatches) {
    text += std::exchange(label, "And: ") + printable(mismatch) + '\n';
  }
  if (leads.waveform)
    text += "Waveform: " + printable(leads.waveform->string()) + " (cycle n begins at 10 n ns)\n";
  if (!leads.replay_command.empty())
    text += "Replay just that layer: " + printable(leads.replay_command) + '\n';
  text += fmt::format("Co-simulation of {} {}: {} mismatch{} in {} comparisons", name_of(request.check),
                      verdict.passed() ? "passed" : "FAILED", grouped(verdict.mismatches),
                      verdict.mismatches == 1 ? "" : "es", grouped(verdict.total_compared()));
  if (!verdict.passed()) return text + '\n';
  return text + fmt::format("; TLM {} cycles, RTL {} cycles\n", grouped(result.measurement.cycles),
                            grouped(verdict.rtl_cycles));
}

void add_verdict(Json& json, const RunResult& result, const RunRequest& request, const Leads& leads) {
  if (!result.verdict) return;
  const Verdict& verdict = *result.verdict;
  json["check"] = name_of(request.check);
  json["rtl_cycles"] = verdict.rtl_cycles;
  json["compared"] = verdict.total_compared();
  json["compared_by_kind"] = verdict.compared;
  json["mismatches"] = verdict.mismatches;
  json["first_mismatches"] = verdict.first_mismatches;
  for (const auto& [name, model, rtl] : layer_cycles(result, verdict, request.check)) {
    json["layer_cycles"].push_back({{"name", name}, {"model", model}, {"rtl", rtl}});
  }
  if (!verdict.divergence) return;
  const auto& [frame, block, layer, cycle] = *verdict.divergence;
  json["divergence"] = {{"frame", frame ? Json(*frame) : Json()},
                        {"block", block},
                        {"layer", layer},
                        {"cycle", cycle},
                        {"waveform", leads.waveform ? Json(leads.waveform->string()) : Json()},
                        {"replay_command", leads.replay_command}};
}

}  // namespace hydrate
