// The options of the commands that simulate one design.
#include <fmt/format.h>

#include "app/main/options.hpp"
#include "testbench/random/random_stream.hpp"

namespace hydrate {
namespace {

void add_rtl_options(CLI::App& command, std::vector<std::string>& blocks, RtlOptions& rtl) {
  command.add_option("--rtl", blocks, "Blocks to simulate as RTL: pre, nnpe, lstm, hd, post, bus or all")
      ->type_name("BLOCK,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--rtl-dir", rtl.folder, "An edited copy of rtl/")->type_name("DIR");
  auto* waves = command.add_option("--waves", rtl.waves, "Writes the RTL's waveform")->type_name("FILE.fst");
  add_number(command, "--waves-from", rtl.waves_from, "CYCLE", "The waveform's first cycle")->needs(waves);
  add_number(command, "--waves-to", rtl.waves_to, "CYCLE", "The waveform's last cycle")->needs(waves);
  command.add_option("--coverage", rtl.coverage, "Adds the RTL's line coverage to a folder")
      ->type_name("DIR");
}

void add_simulation_options(CLI::App& command, Options& options) {
  RunOptions& run = options.run;
  command
      .add_option("video", run.video,
                  "A video, image, camera, table of numbers, or - for a pipe; by default generated")
      ->type_name("FILE");
  add_design_option(command, run.design);
  add_workload_options(command, options.shared);
  add_number(command, "--train-frames", run.training_frames, "N", "Trains a new class on the first N frames",
             0, kMostFrames);
  command.add_flag("--plain-memory", run.plain_memory, "Uses a memory with b_transport alone, and no DMI");
  add_rtl_options(command, run.rtl_blocks, run.rtl);
  command.add_option("--outputs", run.outputs, "Writes each frame's outputs")->type_name("FILE.csv");
  command.add_option("--timeline", run.timeline, "Writes a timeline for Perfetto")->type_name("FILE.json");
  command.add_option("--record", run.record, "Writes a trace for 'hydrate replay'")->type_name("FILE");
  add_number(command, "--bus-error", run.faults.fail_burst, "BURST", "Gives that burst an error response");
  add_number(command, "--damage-descriptor", run.faults.damage_descriptor, "N",
             "Flips a bit of that descriptor");
  add_number(command, "--illegal-descriptor", run.faults.illegal_descriptor, "N",
             "Zeroes that descriptor's sizes");
  add_number(command, "--reset-at", run.faults.reset_at, "CYCLE", "Resets the accelerator in that cycle");
}

void add_run(CLI::App& program, Options& options) {
  auto& command =
      *program.add_subcommand("run", "Simulates the accelerator: classes, latency, frame rate, power");
  add_simulation_options(command, options);
  command.add_option("--video-out", options.run.video_out, "Writes the clip, with its classes and latency")
      ->type_name("FILE.mp4");
  command.add_flag("--timing-only", options.run.timing_only, "Computes no values, and so no classes")
      ->excludes("--video-out")
      ->excludes("--rtl")
      ->excludes("--plain-memory")
      ->excludes("--outputs")
      ->excludes("--record");
  command.add_flag("--explain-power", options.run.explain_power, "Lists count x coefficient x source");
}

void add_random_options(CLI::App& command, RandomOptions& random) {
  auto* cases = add_number(command, "--random", random.cases, "N",
                           "Runs N random designs, networks and clips", 1, 10'000'000);
  for (const char* name : {"video",
                           "--design",
                           "--technology",
                           "--network",
                           "--size",
                           "--cnn-alone",
                           "--frames",
                           "--set",
                           "--train-frames",
                           "--plain-memory",
                           "--waves",
                           "--outputs",
                           "--timeline",
                           "--record",
                           "--bus-error",
                           "--damage-descriptor",
                           "--illegal-descriptor",
                           "--reset-at",
                           "--only",
                           "--inject-weight",
                           "--inject-delay"}) {
    cases->excludes(name);
  }
  add_number(command, "--seed", random.seed, "S", "The first case's seed", 0, 0xFFFFFFFF)->needs(cases);
  command
      .add_flag_callback(
          "--streams", [&random] { random.seed = kStreamSeeds; },
          fmt::format("Starts at seed {}, from which on the designs are streams", kStreamSeeds))
      ->needs(cases)
      ->excludes("--seed");
  for (CLI::Option* option : add_worker_options(command, random.workers)) option->needs(cases);
  command.add_option("--shard", random.shard, "Runs the I-th of N shares of the cases")
      ->type_name("I/N")
      ->needs(cases);
  add_number(command, "--timeout", random.timeout_s, "SECONDS", "Fails a case that takes longer", 1,
             1'000'000)
      ->needs(cases);
  command.add_option("--junit", random.junit, "Writes the results as JUnit XML")
      ->type_name("FILE")
      ->needs(cases);
}

void add_cosim(CLI::App& program, Options& options) {
  auto& command =
      *program.add_subcommand("cosim", "Runs the TLM and the RTL on the same input and compares them");
  add_simulation_options(command, options);
  RunOptions& run = options.run;
  static const std::map<std::string, Check> kChecks{
      {"values", Check::kValues}, {"transactions", Check::kTransactions}, {"cycles", Check::kCycles}};
  command
      .add_option_function<std::string>(
          "--check", [&run](const std::string& name) { run.check = kChecks.at(name); },
          "How strict the comparison is; by default cycles")
      ->check(CLI::IsMember(kChecks));
  auto* only = command.add_option("--only", run.only_layer, "Replays this layer alone")->type_name("LAYER");
  add_number(command, "--at-frame", run.only_frame, "N", "The frame for --only", 0, kMostFrames)->needs(only);
  command.add_option("--out", run.folder, "Where a failure leaves its files")->type_name("DIR");
  command.add_flag("--no-waves", run.no_waves, "Records no waveform of a divergence");
  command
      .add_option("--inject-weight", run.faults.change_weight_of,
                  "Changes a weight in the RTL's memory alone")
      ->type_name("LAYER");
  add_number(command, "--inject-delay", run.faults.delay_burst, "BURST",
             "Answers one of the RTL's bursts a cycle late");
  for (const char* name : {"--outputs", "--timeline", "--record", "--bus-error", "--damage-descriptor",
                           "--illegal-descriptor", "--reset-at", "--inject-delay"}) {
    only->excludes(name);
  }
  add_random_options(command, options.random);
}

void add_replay(CLI::App& program, Options& options) {
  auto& command =
      *program.add_subcommand("replay", "Replays a recorded trace on the model or on RTL, and checks it");
  ReplayOptions& replay = options.replay;
  command.add_option("trace", replay.trace, "A file from --record")->required();
  add_rtl_options(command, replay.rtl_blocks, replay.rtl);
  command.add_option("--bench", replay.bench, "Writes a plain SystemVerilog bench for the trace instead")
      ->type_name("DIR")
      ->excludes("--rtl")
      ->excludes("--waves")
      ->excludes("--coverage");
  add_json_flag(command, options.shared);
}

}  // namespace

void add_simulation_commands(CLI::App& program, Options& options) {
  add_run(program, options);
  add_cosim(program, options);
  add_replay(program, options);
}

}  // namespace hydrate
