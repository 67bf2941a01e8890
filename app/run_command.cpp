#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/divergence.hpp"
#include "app/network_notes.hpp"
#include "app/run_output.hpp"
#include "app/stream_output.hpp"
#include "app/trace_commands.hpp"
#include "app/video_out.hpp"
#include "model/base/error.hpp"
#include "model/compiler/folding.hpp"
#include "model/media/clips.hpp"

namespace hydrate {
namespace {

Simulator choose_simulator(const RunOptions& options) {
  if (!options.cosim && options.rtl_blocks.empty()) {
    if (options.rtl.folder || options.rtl.waves || options.rtl.coverage) {
      refuse(
          "--rtl-dir, --waves and --coverage are about RTL, and this run has none: add --rtl all, or some "
          "blocks");
    }
    return options.timing_only ? Simulator::kTiming : Simulator::kTlm;
  }
  return options.cosim ? Simulator::kCosim : Simulator::kTlm;
}

RunRequest make_request(const SharedOptions& shared, const RunOptions& options) {
  RunRequest request{.simulator = choose_simulator(options),
                     .rtl_blocks = {options.rtl_blocks.begin(), options.rtl_blocks.end()},
                     .video = options.video,
                     .frames = shared.frames,
                     .training_frames = options.training_frames,
                     .plain_memory = options.plain_memory,
                     .faults = options.faults,
                     .rtl = options.rtl,
                     .check = options.check,
                     .only_layer = options.only_layer,
                     .only_frame = options.only_frame};
  request.with_values = request.simulator != Simulator::kTiming;
  if (options.faults.delay_burst && options.check != Check::kCycles) {
    refuse("--inject-delay changes only cycles, so it needs --check cycles");
  }
  if (options.cosim && options.video && is_live(*options.video))
    refuse("{}: cosim reads its input more than once, so it needs a file", options.video->string());
  if (request.frames && *request.frames <= request.training_frames) {
    refuse("--train-frames {} leaves none of --frames {} to classify", request.training_frames,
           *request.frames);
  }
  return request;
}

std::string resident_note(const Design& design, const Network& network) {
  const Program program = compile(network, design, false);
  const Program::Residence& kept = program.residence;
  return fmt::format(
      "The weights of {} of the {} convolutions stay on chip, in {} of the {} nnpe.resident_rows. All would "
      "take {}.",
      kept.layers, std::ranges::count(network.layers, LayerKind::kConvolution, &Layer::kind), kept.rows,
      design.nnpe.resident_rows, kept.rows_for_all);
}

bool is_seeded(const Network& network) {
  const std::vector<PartOrigin> parts = origins_of(network);
  return parts.back().origin == kSeeded;  // exemplars that have learnt give meaning to any features
}

std::vector<std::string> notes_on(const RunOutput& run) {
  const Design& design = run.summary.design;
  const Network& network = run.network;
  const Measurement& measurement = run.result.measurement;
  std::vector<std::string> notes = notes_on_network(network);
  if (run.request.with_values && is_seeded(network)) {
    notes.emplace_back(network.is_video_pipeline()
                           ? "Seeded values are random, not trained, so a class's number names no activity."
                           : "Seeded values are random, not trained, so the outputs mean nothing.");
  }
  notes.insert(notes.end(), run.result.notes.begin(), run.result.notes.end());
  if (network.spacing > 1 && run.request.with_values) {
    notes.push_back(
        fmt::format("A window's {} frames are {} apart, so until frame {} the first one fills part of it.",
                    network.window, network.spacing, network.history()));
  }
  if (std::error_code absent;
      run.request.video && std::filesystem::is_character_file(*run.request.video, absent)) {
    notes.push_back(fmt::format(
        "The host took {:.1f} frames a second. A faster camera drops the rest, which stretches the window.",
        static_cast<double>(measurement.frames) / run.result.host_seconds));
  }
  if (network.has_classifier() && network.classifier.dimensions < design.hd.dimensions) {
    notes.push_back(fmt::format("The network's hypervectors use {} of the design's {} dimensions.",
                                network.classifier.dimensions, design.hd.dimensions));
  }
  if (design.nnpe.resident_rows > 0 && !network.layers.empty() && !design.stream.enabled)
    notes.push_back(resident_note(design, network));
  if (design.camera.fps > run.summary.max_fps) {
    notes.push_back(
        fmt::format("camera.fps = {} is more than the design sustains, so {}.", design.camera.fps,
                    network.is_video_pipeline() ? "a long run drops frames" : "the run goes at max_fps"));
  }
  if (network.is_video_pipeline() && run.result.verdict && run.request.check != Check::kCycles &&
      design.camera.fps == 0) {
    notes.emplace_back(
        "Below --check cycles the camera runs at half of max_fps, so power and energy are for that rate.");
  }
  if (run.request.faults.on_both_sides() && measurement.faults.empty()) {
    notes.emplace_back("The fault that was asked for never took effect: the run ended before it.");
  }
  if (const auto sent = measurement.frames + measurement.dropped_frames;
      sent < run.request.frames.value_or(0)) {
    notes.push_back(fmt::format("The {} ended after {} of the {} frames asked for.",
                                network.is_video_pipeline() ? "video" : "input", sent, *run.request.frames));
  }
  if (design.stream.enabled) {
    std::ranges::move(stream_notes(design, network, measurement), std::back_inserter(notes));
  } else if (!run.request.with_values) {
    notes.push_back(
        fmt::format("Without values, power takes {:g}% of activations and {:g}% of weights not to be zero "
                    "(data.activation_density, data.weight_density).",
                    100 * design.data.activation_density, 100 * design.data.weight_density));
  }
  for (const std::string& note : {camera_note(network, design), misfit_note(run.summary),
                                  estimates_note(design), stale_note(run.summary)}) {
    if (!note.empty()) notes.push_back(note);
  }
  return notes;
}

}  // namespace

Outcome run_command(const SharedOptions& shared, const RunOptions& options, const Progress& progress) {
  Design design = shared.design(options.design);
  const Technology technology = open_technology(design.technology);
  RunRequest request = make_request(shared, options);
  if (design.stream.enabled && options.record) refuse("--record: a trace cannot hold a stream's shapes");
  const Network network = open_network(shared.network_request(design, request.with_values), progress);
  design = folded(design, network);
  estimate_resources(design, technology);  // refuses before a long run, not after it
  Recordings recordings(options, {shared.network, options.design, design.technology}, design, technology);
  Outputs outputs(network, options.outputs);
  std::optional<VideoOut> video_out;
  if (options.video_out) {
    if (!network.is_video_pipeline())
      refuse("--video-out: {} is no video pipeline, and so uses no camera", network.name);
    const auto& [width, height, fps] = design.camera;
    video_out.emplace(
        *options.video_out, design, network,
        options.video ? open_video(*options.video, width, height) : generated_clip(width, height),
        options.training_frames);
    request.pictures = [&] { return video_out->play(); };
  }
  if (options.video && is_live(*options.video)) end_videos_on_interrupt();
  request.on_outputs = [&](std::int64_t frame, const FrameOutputs& values) {
    outputs.add(frame, values);
    if (video_out) video_out->add(frame, values);
  };
  request.watch = [&](const Program& program) { return recordings.attach(program); };

  const RunResult result = simulate(design, network, request, progress);
  recordings.finish(result);
  const Verdict verdict = result.verdict.value_or(Verdict{});
  Leads leads = follow_up(options, verdict, progress);
  if (design.stream.enabled) leads.replay_command.clear();  // its layers run together
  const ExitStatus status = options.cosim && !verdict.passed() ? kMismatch : kSuccess;
  if (status == kSuccess) outputs.publish();
  if (video_out) video_out->publish();
  if (options.only_layer) {
    return {shared.json ? replay_json(result, request, leads) : verdict_text(result, request, leads), status};
  }
  RunOutput run{network, request, result, outputs, summarise(design, technology, result.measurement),
                {},      leads};
  run.notes = notes_on(run);
  if (options.video_out)
    run.notes.push_back(fmt::format("The labelled video is in {}.", options.video_out->string()));
  run.explains_power = options.explain_power;
  return {shared.json ? run_json(run) : run_text(run), status};
}

}  // namespace hydrate
