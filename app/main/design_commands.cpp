// The options of the commands that compare designs and find their cost.
#include "app/main/options.hpp"
#include "model/base/error.hpp"

namespace hydrate {
namespace {

void add_report(CLI::App& program, Options& options) {
  auto& command = *program.add_subcommand("report", "Compares designs, on a page with figures and tables");
  ReportOptions& report = options.report;
  command.add_option("--design", report.designs, "Designs to compare; by default the paper's")
      ->type_name("NAME|FILE");
  command.add_option("--baseline", report.baseline, "The design to compare them with; by default the first")
      ->type_name("NAME|FILE");
  command
      .add_option("--network", report.networks,
                  "Networks to run; by default paper, or the first stream's own")
      ->type_name("NAME|FILE");
  add_network_changes(command, options.shared);
  command.add_option("--sweep", report.sweep, "Plots the results of 'hydrate explore' too")->type_name("DIR");
  command.add_option("--test-data", report.test_data, "Labelled data, for a column of accuracy")
      ->type_name("DATA");
  auto* lanes =
      command
          .add_flag("--lanes", report.lanes, "Compares every type of lane in one stream, by default lanes")
          ->excludes("--baseline");
  command
      .add_option("--train-data", report.train_data,
                  "Trains the network for each, for its accuracy on --test-data")
      ->type_name("DATA")
      ->needs(lanes)
      ->needs("--test-data");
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
  add_json_flag(command, options.shared);
}

// Makes `mode` exclude every other option, so that none is ignored in silence.
void take_only(CLI::App& command, CLI::Option& mode, std::set<std::string> names) {
  names.insert({"--help", "--json", mode.get_name()});
  for (CLI::Option* option : command.get_options()) {
    if (!names.contains(option->get_name())) mode.excludes(option);
  }
}

// `synth` has these too, as the way back from a vendor's tools.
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
  command.add_flag("--streams", synth.streams, "Makes those two fit or check the size and energy of streams");
  auto* multipliers = command.add_flag("--multipliers", synth.multipliers,
                                       "Compares the two-speed multiplier with its rivals");
  command
      .add_option("--weights", synth.weights,
                  "A trained network, whose weights are also tried as their factors")
      ->type_name("SOURCE")
      ->needs(multipliers);
  add_readings_options(command, options.calibrate);
  add_energy_options(command, options.energy);
  add_network_option(command, options.shared);

  take_only(command, *fit, {"--technology", "--liberty", "--rtl-dir", "--jobs", "--output", "--streams"});
  take_only(command, *held_out, {"--technology", "--liberty", "--rtl-dir", "--jobs", "--streams"});
  take_only(command, *multipliers, {"--liberty", "--rtl-dir", "--jobs", "--weights"});
  for (const char* readings : {"--power-report", "--meter"})
    take_only(command, *command.get_option(readings),
              {"--design", "--set", "--technology", "--network", "--size", "--cnn-alone", "--output"});
  command.callback([&options] {
    if (options.energy.wanted || options.calibrate.has_readings()) return;
    if (options.synth.streams && !options.synth.fit && !options.synth.held_out)
      refuse("--streams needs --fit or --held-out (see --help)");
    if (options.synth.output && !options.synth.fit)
      refuse("-o needs --fit, --energy, --power-report or --meter; a synthesis goes to --out DIR");
  });
}

}  // namespace

void add_design_commands(CLI::App& program, Options& options) {
  add_report(program, options);
  add_explore(program, options);
  add_synth(program, options);
  add_calibrate(program, options);
}

}  // namespace hydrate
