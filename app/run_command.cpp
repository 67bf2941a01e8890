#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/run_output.hpp"
#include "model/base/error.hpp"

namespace hydrate {
namespace {

Simulator choose_simulator(const Design& design, const RunOptions& options) {
  if (!options.cosim && options.rtl_blocks.empty()) {
    return options.timing_only || !design.computes_values() ? Simulator::kTiming : Simulator::kTlm;
  }
  if (!design.computes_values()) {
    refuse("{}: fp32 lanes have no RTL, only timing and power; use 'hydrate run' without --rtl", design.name);
  }
  return options.cosim ? Simulator::kCosim : Simulator::kTlm;
}

RunRequest make_request(const Design& design, const SharedOptions& shared, const RunOptions& options) {
  RunRequest request{.simulator = choose_simulator(design, options),
                     .rtl_blocks = {options.rtl_blocks.begin(), options.rtl_blocks.end()},
                     .video = options.video,
                     .frames = shared.frames,
                     .training_frames = options.training_frames,
                     .plain_memory = options.plain_memory,
                     .faults = options.faults};
  request.with_values = request.simulator != Simulator::kTiming;
  if (!request.video && !request.frames) request.frames = request.training_frames + kDefaultFrames;
  if (request.frames && *request.frames <= request.training_frames) {
    refuse("--train-frames {} leaves none of --frames {} to classify", request.training_frames,
           *request.frames);
  }
  return request;
}

std::vector<std::string> notes_on(const RunOutput& run) {
  const Design& design = run.summary.design;
  const Origin& origin = run.network.origin;
  const Measurement& measurement = run.result.measurement;
  std::vector<std::string> notes;
  if (!design.computes_values()) {
    notes.emplace_back("An fp32 design has timing and power only, so no values were computed.");
  }
  if (run.request.with_values &&
      (origin.cnn == kSeeded || origin.lstm == kSeeded || origin.exemplars == kSeeded)) {
    notes.emplace_back("Seeded values are random, not trained, so a class's number names no activity.");
  }
  if (run.network.classifier.dimensions < design.hd.dimensions) {
    notes.push_back(fmt::format("The network's hypervectors use {} of the design's {} dimensions.",
                                run.network.classifier.dimensions, design.hd.dimensions));
  }
  if (design.camera.fps > run.summary.max_fps) {
    notes.push_back(fmt::format(
        "camera.fps = {} is more than the design sustains, so a long run drops frames.", design.camera.fps));
  }
  if (const auto sent = measurement.frames + measurement.dropped_frames;
      sent < run.request.frames.value_or(0)) {
    notes.push_back(
        fmt::format("The video ended after {} of the {} frames asked for.", sent, *run.request.frames));
  }
  if (!run.summary.shortages.empty()) {
    notes.push_back(fmt::format("By estimate the design does not fit {}: it needs {}.",
                                run.summary.technology.name, fmt::join(run.summary.shortages, ", ")));
  }
  return notes;
}

}  // namespace

Outcome run_command(const SharedOptions& shared, const RunOptions& options, const Progress& progress) {
  const Design design = shared.design(options.design);
  const Technology technology = open_technology(design.technology);
  const RunRequest request = make_request(design, shared, options);
  const Network network = open_network({shared.network, design.hd.dimensions, request.with_values});

  const RunResult result = simulate(design, network, request, progress);
  if (result.measurement.results.empty() && request.training_frames > 0) {
    refuse("--train-frames {} leaves none of the {} frames to classify", request.training_frames,
           result.measurement.frames);
  }
  RunOutput run{network, request, result, summarise(design, technology, result.measurement)};
  run.notes = notes_on(run);
  const bool failed = options.cosim && !result.verdict.value().passed();
  return {shared.json ? run_json(run) : run_text(run), failed ? kMismatch : kSuccess};
}

}  // namespace hydrate
