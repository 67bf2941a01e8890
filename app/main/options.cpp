#include "app/main/options.hpp"

#include <fmt/format.h>

namespace hydrate {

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

void add_json_flag(CLI::App& command, SharedOptions& shared) {
  command.add_flag("--json", shared.json, "Prints one JSON object");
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
  add_json_flag(command, shared);
}

void add_technology_option(CLI::App& command, SharedOptions& shared) {
  command
      .add_option("--technology", shared.technology, "An FPGA part or ASIC process, in place of the design's")
      ->type_name("NAME|FILE");
}

void add_network_changes(CLI::App& command, SharedOptions& shared) {
  command.add_option("--size", shared.sizes, "A size that the network's file leaves open, or its input's")
      ->type_name("NAME=N,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--cnn-alone", shared.cnn_alone, "Leaves out a video pipeline's LSTM and HD classifier");
}

void add_network_option(CLI::App& command, SharedOptions& shared) {
  command
      .add_option("--network", shared.network,
                  "A shipped network, or a .hyd, .onnx, .csv or .toml file; a stream has its own default")
      ->each([&shared](const std::string& /*name*/) { shared.names_network = true; })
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

}  // namespace hydrate
