#include "app/trace_commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/json.hpp"
#include "app/table.hpp"
#include "model/base/files.hpp"
#include "testbench/traces/bench.hpp"
#include "testbench/traces/replay.hpp"
#include "testbench/traces/timeline.hpp"
#include "testbench/traces/writer.hpp"

namespace hydrate {
namespace {

using OptionalPath = std::optional<std::filesystem::path>;

void refuse_same_file(const OptionalPath& output, const OptionalPath& other) {
  if (!output || !other) return;
  std::error_code error;  // opening the file names the cause
  const auto resolved = [&](const auto& path) { return weakly_canonical(absolute(path, error), error); };
  if (resolved(*output) == resolved(*other) && !error) {
    refuse("{}: is named twice, and would be overwritten", output->string());
  }
}

Outcome bench_command(const Trace& trace, const RtlOptions& rtl, const std::filesystem::path& folder,
                      bool json) {
  write_bench(trace, rtl.folder.value_or(data_folder() / "rtl"), folder);
  if (json)
    return {dumped({{"trace", trace.path.string()}, {"bench", folder.string()}, {"cycles", trace.end}})};
  return {fmt::format("Wrote a bench of {} cycles. {} says how to run it.\n", with_commas(trace.end),
                      printable((folder / "README.md").string()))};
}

std::string replay_json(const Trace& trace, const ReplayOptions& options, const ReplayResult& result) {
  Json json{{"trace", trace.path.string()}, {"rtl", options.rtl_blocks}, {"passed", !result.difference},
            {"cycles", trace.end},          {"matched", result.matched}, {"difference", nullptr}};
  if (const auto& difference = result.difference) {
    json["difference"] = {
        {"line", difference->line}, {"cycle", difference->cycle}, {"what", difference->what}};
  }
  return dumped(json);
}

std::string replay_text(const Trace& trace, const ReplayOptions& options, const ReplayResult& result) {
  const std::string name = printable(trace.path.string());
  if (const auto& difference = result.difference) {
    return fmt::format("FAIL {}:{}: {} (cycle {})\n", name, difference->line, printable(difference->what),
                       with_commas(difference->cycle));
  }
  std::string text = fmt::format(
      "PASS {} on {}: {} cycles", name,
      options.rtl_blocks.empty() ? "the model" : fmt::format("RTL ({})", fmt::join(options.rtl_blocks, ", ")),
      with_commas(trace.end));
  for (const auto& [word, count] : result.matched) {
    text += fmt::format(", {} {}{}", with_commas(count), word, count == 1 ? "" : "s");
  }
  return text + '\n';
}

}  // namespace

struct Recordings::Parts {
  std::optional<TraceWriter> trace;
  std::optional<Timeline> timeline;
};

Recordings::Recordings(const RunOptions& options, const std::vector<std::filesystem::path>& other_inputs,
                       const Design& design, const Technology& technology)
    : parts_(std::make_unique<Parts>()) {
  std::vector<OptionalPath> others{options.video, options.rtl.waves};
  std::ranges::copy_if(other_inputs, std::back_inserter(others),
                       [](const auto& path) { return is_regular_file(path); });
  for (const OptionalPath& output : {options.timeline, options.record, options.outputs}) {
    for (const OptionalPath& other : others) refuse_same_file(output, other);
    others.push_back(output);
  }
  if (options.record) {
    parts_->trace.emplace(*options.record,
                          TraceHeader{.design = design, .failed_burst = options.faults.fail_burst});
  }
  if (options.timeline) parts_->timeline.emplace(*options.timeline, design, technology);
}

Recordings::~Recordings() = default;

std::vector<Observer*> Recordings::attach(const Program& program) {
  auto& [trace, timeline] = *parts_;
  std::vector<Observer*> observers;
  if (trace) observers.push_back(&trace->begin(program));
  if (timeline) observers.push_back(&timeline->begin(program));
  return observers;
}

void Recordings::finish(const RunResult& result) {
  auto& [trace, timeline] = *parts_;
  const bool passed = !result.verdict || result.verdict->passed();
  // RTL that has diverged is stopped short, and has no count of cycles.
  const Cycle end = result.verdict && passed ? result.verdict->rtl_cycles : result.measurement.cycles;
  if (timeline) timeline->finish(end);
  if (trace && passed) trace->finish(end);
  if (trace && !passed) {
    fmt::print(stderr,
               "hydrate: no trace was recorded, since the two sides differ; 'hydrate run' records one\n");
  }
}

Outcome replay_command(const ReplayOptions& options, bool json, const Progress& progress) {
  const RtlOptions& rtl = options.rtl;
  if (!options.bench && options.rtl_blocks.empty() && (rtl.folder || rtl.waves || rtl.coverage)) {
    refuse(
        "--rtl-dir, --waves and --coverage are about RTL, and this replay has none: add --rtl all, or some "
        "blocks");
  }
  refuse_same_file(rtl.waves, options.trace);
  const Trace trace = survey(options.trace);
  if (options.bench) return bench_command(trace, rtl, *options.bench, json);
  const ReplayResult result =
      replay_trace(trace, {options.rtl_blocks.begin(), options.rtl_blocks.end()}, rtl, progress);
  return {(json ? replay_json : replay_text)(trace, options, result),
          result.difference ? kMismatch : kSuccess};
}

}  // namespace hydrate
