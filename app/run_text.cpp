#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/network_notes.hpp"
#include "app/power_output.hpp"
#include "app/run_output.hpp"
#include "app/stream_output.hpp"
#include "app/table.hpp"
#include "app/work_table.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kMostClassRows = 12;

std::string describe(const RunRequest& request) {
  if (request.simulator == Simulator::kTiming) return "timing only";
  const bool cosim = request.simulator == Simulator::kCosim;
  if (request.rtl_blocks.empty() && !cosim) return "TLM";
  const bool whole = request.rtl_blocks.empty() || request.rtl_blocks.contains("all");
  const std::string rtl = whole ? "RTL" : fmt::format("RTL for {}", fmt::join(request.rtl_blocks, ", "));
  return cosim ? "TLM beside " + rtl : rtl;
}

std::string setup_section(const RunOutput& run) {
  const Design& design = run.summary.design;
  const Measurement& measurement = run.result.measurement;
  Table table{2, {"", ""}};
  table.rows = {
      {"Design", fmt::format("{} at {} MHz, technology {}", design.name, design.clock_mhz,
                             run.summary.technology.name)},
      {"Network", fmt::format("{} ({})", run.network.name, origins_text(run.network))},
      {"Input", run.request.video            ? run.request.video->string()
                : run.network.takes_pictures ? "a generated clip"
                                             : "generated rows"},
      {"Simulated",
       fmt::format("{} frame{}, {} cycles, {}", grouped(measurement.frames),
                   measurement.frames == 1 ? "" : "s", grouped(measurement.cycles), describe(run.request))},
      {"Host time", figure(run.result.host_seconds) + " s"},
  };
  if (run.request.training_frames > 0) {
    table.rows.push_back(
        {"Trained", fmt::format("class {}, in situ, on the first {} of the frames",
                                run.network.classifier.classes, run.request.training_frames)});
  }
  if (measurement.output_digest) {
    table.rows.push_back({"Output digest", fmt::format("{:016x}", *measurement.output_digest)});
  }
  std::string text = table.text();
  for (const std::string& note : run.notes) text += paragraph("Note: " + note);
  return text;
}

std::string class_label(const RunOutput& run, std::uint32_t number) {
  const bool trained = static_cast<int>(number) == run.network.classifier.classes;
  const std::string name = trained ? "trained in situ" : run.class_name(number);
  return name.empty() ? std::to_string(number) : fmt::format("{} ({})", number, name);
}

// Frames in a row with the same class share a line.
std::string class_section(const RunOutput& run) {
  const auto& results = run.result.measurement.results;
  if (!results.front().ranking) return "";
  Table table{2, {"Frames", "Class"}};
  std::map<std::uint32_t, std::int64_t> wins;
  for (auto first = results.begin(), end = first; first != results.end(); first = end) {
    const std::uint32_t winner = first->ranking->best;
    end = std::find_if(first, results.end(), [&](auto& result) { return result.ranking->best != winner; });
    wins[winner] += end - first;
    table.rows.push_back({end - first == 1 ? std::to_string(first->frame)
                                           : fmt::format("{}-{}", first->frame, (end - 1)->frame),
                          class_label(run, winner)});
  }
  if (table.rows.size() <= kMostClassRows) return '\n' + table.text();

  table.rows.resize(kMostClassRows);
  const auto most =
      std::max_element(wins.begin(), wins.end(), [](auto& a, auto& b) { return a.second < b.second; });
  return '\n' + table.text() +
         paragraph(fmt::format("... --json lists every frame. Class {} won most often: {} of {} frames.",
                               class_label(run, most->first), most->second, results.size()));
}

std::string output_section(const RunOutput& run) {
  const auto& largest = run.outputs.largest();
  if (largest.empty()) return "";
  Table table{2,
              {"Frame", run.network.forecasts() ? "Largest forecasts, by index"
                                                : "Largest outputs, by index (a classifier's top classes)"}};
  for (std::size_t index = 0; index < std::min(largest.size(), kMostClassRows); ++index) {
    std::vector<std::string> cells;
    for (const auto& [place, value] : largest[index])
      cells.push_back(fmt::format("{}: {}", place, figure(value)));
    table.rows.push_back({std::to_string(run.result.measurement.results[index].frame),
                          fmt::format("{}", fmt::join(cells, "   "))});
  }
  return '\n' + table.text() +
         (largest.size() > kMostClassRows
              ? "... --json lists every frame, and --outputs writes every value.\n"
              : "");
}

std::string work_section(const Summary& summary) {
  std::vector<Work> engines = summary.engines;
  std::erase_if(engines, [](const Work& work) { return work.cycles() == 0; });
  const Table layers = summary.design.stream.enabled ? stage_table(summary.design)
                                                     : work_table("Layer", summary.layers, summary.design);
  return "\nPer frame. The columns from descriptor to store are stalled cycles; energy is dynamic, with "
         "DRAM's.\n\n" +
         layers.text() + '\n' + work_table("Engine", engines, summary.design).text();
}

std::string figure_section(const RunOutput& run) {
  const Summary& summary = run.summary;
  const auto watts = [&](Drains drains) { return with_range(summary.watts(drains), " W"); };
  const auto part = [&](Drain drain) { return figure(summary.power.watts({drain})); };
  const std::string mark = has_estimates(summary.design) ? ", with estimates" : "";
  Table table{2, {"", ""}};
  table.rows = {
      {"Latency",
       fmt::format("{} ms mean, {} ms worst{}", figure(summary.latency_ms), figure(summary.worst_latency_ms),
                   summary.one_at_a_time ? ", from the input in memory to the last output" : "")},
      {"Frame rate",
       fmt::format("{} fps at most; {} fps in this run, {}", figure(summary.max_fps), figure(summary.fps()),
                   summary.one_at_a_time
                       ? "one frame at a time"
                       : fmt::format("with {} frames dropped", run.result.measurement.dropped_frames))},
      {"Highest clock", fmt::format("{:.0f} MHz, set by {}", std::floor(summary.resources.highest_clock_mhz),
                                    summary.resources.slowest)},
      {"Accelerator power", watts(kAccelerator) + mark},
      {"  dynamic", fmt::format("{}: lanes {}, other logic {}, memory {}, bus {}, clock {}", watts(kDynamic),
                                part(Drain::kLanes), part(Drain::kLogic), part(Drain::kMemory),
                                part(Drain::kBus), part(Drain::kClock))},
      {"  idle", fmt::format("{}: static {}, ungated clock {}", watts(kIdle), part(Drain::kStatic),
                             part(Drain::kUngatedClock))},
      {"System power", fmt::format("{}, with DRAM {} and processor {}", watts(kSystem), part(Drain::kDram),
                                   part(Drain::kProcessor))},
      {"Power x latency", with_range(summary.power_latency_mj(), " mJ") + mark},
      {"Energy per frame", with_range(summary.energy_per_frame_mj(), " mJ") + ", accelerator and DRAM"},
  };
  if (const Design& design = summary.design; design.stream.enabled) {
    table.rows[0][1] = fmt::format(
        "{} us, from a batch in memory to its last result; a frame's way through the stages takes {} us",
        figure(1e3 * summary.latency_ms), figure(1e3 * pipeline_latency_ms(design)));
    table.rows[1][1] = fmt::format(
        "{} fps at most; {} fps in this run, in batches of {}", grouped(summary.max_fps),
        grouped(summary.fps()), std::min<std::int64_t>(design.stream.batch, run.result.measurement.frames));
  }
  return '\n' + table.text();
}

std::string fault_section(const RunOutput& run) {
  Table table{2, {"Fault", "in", "read in cycle"}};
  for (const auto& [cycle, engine, status] : run.result.measurement.faults) {
    table.rows.push_back(
        {fault_name(status), engine ? run.summary.design.engine_name(*engine) : "all", grouped(cycle)});
  }
  return table.rows.empty() ? "" : '\n' + table.text();
}

}  // namespace

const char* fault_name(std::uint32_t status) {
  return (status & kBusError) != 0        ? "bus error"
         : (status & kBadDescriptor) != 0 ? "bad descriptor"
                                          : "reset";
}

// The headline comes after the long tables, so that it stays on the screen. A divergence stands alone.
std::string run_text(const RunOutput& run) {
  const std::string verdict = verdict_text(run.result, run.request, run.leads);
  if (run.result.verdict && !run.result.verdict->passed()) return setup_section(run) + verdict;
  return setup_section(run) + work_section(run.summary) + resources_text(run.summary) + class_section(run) +
         output_section(run) + fault_section(run) +
         (run.explains_power ? explanation_text(run.summary) : "") + figure_section(run) + verdict;
}

}  // namespace hydrate
