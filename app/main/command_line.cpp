#include "app/main/command_line.hpp"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "app/calibrate_command.hpp"
#include "app/commands.hpp"
#include "app/energy_command.hpp"
#include "app/eval_command.hpp"
#include "app/explore/explore_command.hpp"
#include "app/export_command.hpp"
#include "app/import_command.hpp"
#include "app/output_guard.hpp"
#include "app/progress_line.hpp"
#include "app/random_command.hpp"
#include "app/report/report_command.hpp"
#include "app/synth_command.hpp"
#include "app/table.hpp"
#include "app/trace_commands.hpp"
#include "model/base/error.hpp"
#include "model/base/process.hpp"
#include "model/base/spelling.hpp"

namespace hydrate {
namespace {

constexpr int kMostFrames = 1'000'000'000;
constexpr std::int64_t kMostEvents = std::int64_t{1} << 48;

struct Options {
  SharedOptions shared;
  RunOptions run;
  RandomOptions random;
  ReplayOptions replay;
  ReportOptions report;
  ExploreOptions explore;
  ImportOptions import;
  std::filesystem::path labelled_data;
  ExportOptions exported;
  SynthOptions synth;
  EnergyOptions energy;
  CalibrateOptions calibrate;
};

// CLI11 alone would read 010 as eight, and an empty value as none.
CLI::Validator whole_number(std::int64_t least, std::int64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    const bool digits =
        !text.empty() && text.size() < 19 && text.find_first_not_of("0123456789") == text.npos;
    if (!digits || std::stoll(text) < least || std::stoll(text) > most) {
      return fmt::format("must be a whole number from {} to {}, not '{}'", least, most, text);
    }
    text = std::to_string(std::stoll(text));
    return "";
  };
  return {check, ""};
}

void add_design_option(CLI::App& command, std::string& design) {
  command.add_option("--design", design, "A shipped design or a file")
      ->type_name("NAME|FILE")
      ->capture_default_str();
}

void add_common_options(CLI::App& command, SharedOptions& shared) {
  command.add_option("--set", shared.settings, "Changes a key of the design; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_flag("--json", shared.json, "Prints one JSON object");
}

void add_technology_option(CLI::App& command, SharedOptions& shared) {
  command
      .add_option("--technology", shared.technology, "An FPGA part or ASIC process, in place of the design's")
      ->type_name("NAME|FILE");
}

void add_size_option(CLI::App& command, SharedOptions& shared) {
  command.add_option("--size", shared.sizes, "A size that the network's file leaves open, or its input's")
      ->type_name("NAME=N,...")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_network_changes(CLI::App& command, SharedOptions& shared) {
  add_size_option(command, shared);
  command.add_flag("--cnn-alone", shared.cnn_alone, "Leaves out a video pipeline's LSTM and HD classifier");
}

void add_network_option(CLI::App& command, SharedOptions& shared) {
  command.add_option("--network", shared.network, "A shipped network, or a .hyd, .onnx, .csv or .toml file")
      ->type_name("NAME|FILE")
      ->capture_default_str();
  add_network_changes(command, shared);
}

void add_workload_options(CLI::App& command, SharedOptions& shared) {
  add_technology_option(command, shared);
  add_network_option(command, shared);
  command
      .add_option(
          "--frames", shared.frames,
          fmt::format(
              "Frames to simulate; by default the whole input, or {} for a video pipeline and {} otherwise",
              kDefaultFrames, kDefaultSamples))
      ->type_name("N")
      ->transform(whole_number(1, kMostFrames));
  add_common_options(command, shared);
}

template <typename Number>
CLI::Option* add_number(CLI::App& command, const char* name, Number& target, const char* type,
                        const char* meaning, std::int64_t least = 0, std::int64_t most = kMostEvents) {
  return command.add_option(name, target, meaning)->type_name(type)->transform(whole_number(least, most));
}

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
  command.add_option("video", run.video, "A video, an image or a table of numbers; by default generated")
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
  command.add_flag("--timing-only", options.run.timing_only, "Computes no values, and so no classes")
      ->excludes("--rtl")
      ->excludes("--plain-memory")
      ->excludes("--outputs")
      ->excludes("--record");
  command.add_flag("--explain-power", options.run.explain_power, "Lists count x coefficient x source");
}

// Gives the options that a user sees.
std::vector<CLI::Option*> add_worker_options(CLI::App& command, Workers& workers) {
  auto* jobs =
      add_number(command, "--jobs", workers.jobs, "N",
                 "Simulations at a time, here or in each Slurm task; by default one a core", 1, 1024);
  auto* slurm = add_number(command, "--slurm", workers.slurm_tasks, "TASKS",
                           "Runs as a Slurm job array of that many tasks", 1, 100'000);
  command
      .add_option("--sbatch", workers.sbatch_options,
                  "An option for sbatch, as in --sbatch=--time=60; may be repeated")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->needs(slurm);
  command.add_option("--task", workers.task)->needs(slurm)->group("");
  return {jobs, slurm};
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
  command.add_flag("--json", options.shared.json, "Prints one JSON object");
}

void add_report(CLI::App& program, Options& options) {
  auto& command = *program.add_subcommand("report", "Compares designs, on a page with figures and tables");
  ReportOptions& report = options.report;
  command.add_option("--design", report.designs, "Designs to compare; by default the paper's")
      ->type_name("NAME|FILE");
  command.add_option("--baseline", report.baseline, "The design to compare them with; by default the first")
      ->type_name("NAME|FILE");
  command.add_option("--network", report.networks, "Networks to run; by default paper")
      ->type_name("NAME|FILE");
  add_network_changes(command, options.shared);
  command.add_option("--sweep", report.sweep, "Plots the results of 'hydrate explore' too")->type_name("DIR");
  command.add_option("--out", report.folder, "Writes report.html there, with its tables and figures")
      ->type_name("DIR");
  add_technology_option(command, options.shared);
  add_number(command, "--frames", options.shared.frames, "N", "Frames to simulate of each design", 1,
             kMostFrames);
  add_common_options(command, options.shared);
}

void add_explore(CLI::App& program, Options& options) {
  auto& command =
      *program.add_subcommand("explore", "Sweeps or searches designs, and finds the Pareto front");
  ExploreOptions& explore = options.explore;
  command.add_option("sweep", explore.sweep, "A shipped sweep or a file")->type_name("NAME|FILE")->required();
  command.add_option("--out", explore.folder, "Keeps the results there, and resumes from them")
      ->type_name("DIR")
      ->required();
  add_worker_options(command, explore.workers);
  VerifyOptions& verify = explore.verify;
  auto* wanted =
      command.add_flag("--verify", verify.wanted, "Co-simulates the front, for its power from real activity");
  command.add_option("--video", verify.video, "For --verify; by default a generated clip")
      ->check(CLI::ExistingFile)
      ->needs(wanted);
  add_number(command, "--verify-frames", verify.frames, "N", "Frames of each co-simulation", 1, kMostFrames)
      ->capture_default_str()
      ->needs(wanted);
  command.add_option("--rtl", verify.rtl_blocks, "Blocks that --verify simulates as RTL; by default all")
      ->type_name("BLOCK,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"pre", "nnpe", "lstm", "hd", "post", "bus", "all"}))
      ->needs(wanted);
  command.add_option("--rtl-dir", verify.rtl_folder, "An edited copy of rtl/")
      ->check(CLI::ExistingDirectory)
      ->needs(wanted);
  command.add_flag("--json", options.shared.json, "Prints one JSON object");
}

void add_import(CLI::App& program, Options& options) {
  auto& command = *program.add_subcommand("import", "Quantises a trained network");
  ImportOptions& import = options.import;
  command
      .add_option("source", import.source, "An ONNX file, or a ResNet's .safetensors or Hugging Face name")
      ->required();
  command
      .add_option("--calibrate", import.calibration,
                  "Typical inputs: a folder of images or clips, or a table")
      ->type_name("DIR|FILE")
      ->required();
  command.add_option("-o,--output", import.output, "The network file to write")
      ->type_name("FILE")
      ->required();
  command.add_option("--check", import.check, "Labelled data, to compare top-1 with the float network's on")
      ->type_name("DATA");
  command.add_flag("--prune", import.prune, "Makes two of each four weights zero, for nnpe.sparse");
  command.add_flag("--keep-layers", import.keep_layers, "Adds no layer to make a classifier's weights finer");
  const auto add_colours = [&](const char* name, std::vector<double>& values, const char* meaning) {
    command.add_option(name, values, meaning)->type_name("R,G,B")->delimiter(',')->allow_extra_args(false);
  };
  command
      .add_option("--input-scale", import.input_scale, "White's value before --mean and --std; by default 1")
      ->type_name("X");
  add_colours("--mean", import.mean, "Subtracted from a picture's colours");
  add_colours("--std", import.spread, "Divides them");
  add_number(command, "--photo", import.photo_side, "PIXELS",
             "Scales a photo's shorter side to this, before the cut", 1, 65535);
  add_network_changes(command, options.shared);
  command
      .add_flag("--video-pipeline", import.video_pipeline,
                "Gives an ONNX file a seeded LSTM and HD classifier")
      ->excludes("--cnn-alone");
  add_design_option(command, options.run.design);
  add_common_options(command, options.shared);
}

void add_eval(CLI::App& program, Options& options) {
  auto& command =
      *program.add_subcommand("eval", "Measures a network's accuracy, through the bit-exact model");
  command
      .add_option("data", options.labelled_data,
                  "A table of files or numbers with labels, or MNIST's IDX files")
      ->type_name("DATA")
      ->required();
  add_network_option(command, options.shared);
  command.get_option("--network")->required()->default_str("");
  command.add_flag("--json", options.shared.json, "Prints one JSON object");
}

void add_export(CLI::App& program, Options& options) {
  auto& command = *program.add_subcommand("export", "Writes a quantised network as ONNX, exact in every bit");
  ExportOptions& exported = options.exported;
  add_network_option(command, options.shared);
  command.add_option("-o,--output", exported.output, "The ONNX file to write")->type_name("FILE")->required();
  command
      .add_option("--test-data", exported.test_data, "Writes an input there, and hydrate's outputs for it")
      ->type_name("DIR");
  command.add_flag("--every-layer", exported.every_layer, "Makes each layer's result an output");
  add_design_option(command, exported.design);
  add_common_options(command, options.shared);
}

// `synth` has these too, as the way back from a vendor's tools.
// Makes `mode` exclude every other option, so that none is ignored in silence.
void take_only(CLI::App& command, CLI::Option& mode, std::set<std::string> names) {
  names.insert({"--help", "--json", mode.get_name()});
  for (CLI::Option* option : command.get_options()) {
    if (!names.contains(option->get_name())) mode.excludes(option);
  }
}

void add_readings_options(CLI::App& command, CalibrateOptions& calibrate) {
  auto* report = command
                     .add_option("--power-report", calibrate.power_report,
                                 "Recalibrates the technology to Vivado's report_power")
                     ->type_name("FILE");
  command.add_option("--meter", calibrate.meter, "Or to a table of readings, with the columns fps and watts")
      ->type_name("FILE")
      ->excludes(report);
}

void add_calibrate(CLI::App& program, Options& options) {
  auto& command = *program.add_subcommand("calibrate", "Fits a technology to your own power figures");
  CalibrateOptions& calibrate = options.calibrate;
  command.add_option("video", calibrate.video, "What was playing; by default a generated clip")
      ->type_name("FILE");
  add_design_option(command, options.synth.design);
  add_workload_options(command, options.shared);
  add_readings_options(command, calibrate);
  command.add_option("-o,--output", options.synth.output, "The technology file to write")->type_name("FILE");
  command.add_flag("--timing-only", calibrate.timing_only, "Fits the power of runs without values");
  auto* reports = command.add_flag("--vivado-reports", calibrate.vivado_reports,
                                   "Predicts each published report behind the FPGAs from the others");
  take_only(command, *reports, {});
}

void add_energy_options(CLI::App& command, EnergyOptions& options) {
  auto* energy = command.add_flag("--energy", options.wanted,
                                  "Checks the logic's energy against its gates, or with -o fits it to them");
  for (const char* name : {"--parts", "--paths"}) energy->excludes(name);
  command.get_option("--out")->excludes("--output");
  command
      .add_option("--video", options.video, "Its first frame gives the values; by default a generated one")
      ->type_name("FILE")
      ->needs(energy);
  command.add_option("--layer", options.layers, "Layers to check; by default those that the fit holds out")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->needs(energy)
      ->excludes("--output");
}

void add_synth(CLI::App& program, Options& options) {
  auto& command = *program.add_subcommand("synth", "Synthesises the RTL with Yosys: size and clock");
  SynthOptions& synth = options.synth;
  add_design_option(command, synth.design);
  add_technology_option(command, options.shared);
  add_common_options(command, options.shared);
  command.add_option("--liberty", synth.liberty, "An ASIC's cells; without them the target is UltraScale+")
      ->type_name("FILE");
  command.add_option("--rtl-dir", synth.rtl_folder, "An edited copy of rtl/")->type_name("DIR");
  add_number(command, "--jobs", synth.jobs, "N", "Parts at a time; by default one a core", 1, 1024);
  command.add_flag("--parts", synth.list_parts, "Lists each part's size too");
  add_number(command, "--paths", synth.paths, "N", "Lists the N slowest paths too", 0, 1'000'000);
  command.add_option("--out", synth.folder, "Writes the results there, and an FPGA's Vivado script")
      ->type_name("DIR");
  auto* output =
      command.add_option("-o,--output", synth.output, "The technology file to write")->type_name("FILE");
  auto* fit =
      command.add_flag("--fit", synth.fit, "Fits the cost model to many designs' synthesis")->needs(output);
  auto* held_out = command.add_flag("--held-out", synth.held_out,
                                    "Checks the cost model on designs that its fit did not see");
  add_readings_options(command, options.calibrate);
  add_energy_options(command, options.energy);
  add_network_option(command, options.shared);

  take_only(command, *fit, {"--technology", "--liberty", "--rtl-dir", "--jobs", "--output"});
  take_only(command, *held_out, {"--technology", "--liberty", "--rtl-dir", "--jobs"});
  for (const char* readings : {"--power-report", "--meter"})
    take_only(command, *command.get_option(readings),
              {"--design", "--set", "--technology", "--network", "--size", "--cnn-alone", "--output"});
  command.callback([&command, &options] {
    if (options.energy.wanted || options.calibrate.has_readings()) return;
    for (const char* name : {"--network", "--size", "--cnn-alone"}) {
      if (command.count(name) > 0) refuse("{} needs --energy, --power-report or --meter (see --help)", name);
    }
    if (options.synth.output && !options.synth.fit)
      refuse("-o needs --fit, --energy, --power-report or --meter; a synthesis goes to --out DIR");
  });
}

// CLI11 would say only that a command is required.
void refuse_unknown_command(CLI::App& program, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : program.get_subcommands({})) names.push_back(command->get_name());
  if (word.starts_with('-') || std::find(names.begin(), names.end(), word) != names.end()) return;
  refuse("unknown command '{}'; the nearest is '{}'", word, nearest(word, names));
}

Outcome execute(const std::string& command, Options& options) {
  ProgressLine line(stderr, isatty(STDERR_FILENO) != 0);
  const Progress progress = line.listener();
  if (command == "report") return report_command(options.shared, options.report, progress);
  if (command == "explore")
    return explore_command(options.explore, options.run.command_line, options.shared.json, progress);
  if (options.synth.output) {
    std::vector<std::filesystem::path> inputs = options.synth.liberty;
    const CalibrateOptions& calibrate = options.calibrate;
    for (const auto& input :
         {calibrate.video, calibrate.meter, calibrate.power_report, options.energy.video}) {
      if (input) inputs.push_back(*input);
    }
    require_no_input(*options.synth.output, options.shared, options.synth.design, inputs);
  }
  if (command == "calibrate" || options.calibrate.has_readings()) {
    options.calibrate.output = options.synth.output;
    return calibrate_command(options.shared, options.synth.design, options.calibrate, progress);
  }
  if (options.energy.wanted) return energy_command(options.shared, options.synth, options.energy, progress);
  if (command == "export") return export_command(options.shared, options.exported, progress);
  if (command == "synth") return synth_command(options.shared, options.synth, progress);
  if (command == "import")
    return import_command(options.shared, options.run.design, options.import, progress);
  if (command == "eval") return eval_command(options.shared, options.labelled_data, progress);
  if (command == "replay") return replay_command(options.replay, options.shared.json, progress);
  if (options.random.cases) return random_command(options.random, options.run, options.shared.json, progress);
  options.run.cosim = command == "cosim";
  return run_command(options.shared, options.run, progress);
}

Outcome parse_and_execute(int argc, char* argv[]) {
  Options options;
  options.run.command_line.assign(argv, argv + argc);
  options.synth.command_line = "hydrate " + shell_line({argv + 1, argv + argc});
  options.report.command_line = options.synth.command_line;
  CLI::App program("A model of the HyDRATE accelerator, exact in every value and cycle.", "hydrate");
  program.set_version_flag("--version", "hydrate " HYDRATE_VERSION);
  program.require_subcommand(1);
  add_run(program, options);
  add_cosim(program, options);
  add_replay(program, options);
  add_report(program, options);
  add_explore(program, options);
  add_import(program, options);
  add_eval(program, options);
  add_export(program, options);
  add_synth(program, options);
  add_calibrate(program, options);

  if (argc > 1) refuse_unknown_command(program, argv[1]);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    program.exit(help_or_version);
    return {};
  } catch (const CLI::ParseError& error) {
    refuse("{} (see --help)", error.what());
  }
  return execute(program.get_subcommands().front()->get_name(), options);
}

int fail(ExitStatus status, const std::string& message) {
  std::fprintf(stderr, "hydrate: %s\n", printable_lines(message).c_str());
  return status;
}

}  // namespace

int run_command_line(int argc, char* argv[]) {
  try {
    const Outcome outcome = parse_and_execute(argc, argv);
    std::fwrite(outcome.output.data(), 1, outcome.output.size(), stdout);
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) {
      refuse("standard output cannot be written: {}", std::strerror(errno));
    }
    return outcome.status;
  } catch (const InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const ToolError& error) {
    return fail(kToolFailed, error.what());
  } catch (const std::exception& error) {
    return fail(kOwnFault, std::string("internal error: ") + error.what());
  }
}

}  // namespace hydrate
