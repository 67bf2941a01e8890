// What the command line can set, and the options that several commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "app/calibrate_command.hpp"
#include "app/commands.hpp"
#include "app/energy_command.hpp"
#include "app/explore/explore_command.hpp"
#include "app/export_command.hpp"
#include "app/import_command.hpp"
#include "app/learning/commands.hpp"
#include "app/random_command.hpp"
#include "app/report/report_command.hpp"
#include "app/synth_command.hpp"
#include "app/trace_commands.hpp"

namespace hydrate {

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
  LearningOptions learning;
  ExportOptions exported;
  SynthOptions synth;
  EnergyOptions energy;
  CalibrateOptions calibrate;
};

CLI::Validator whole_number(std::int64_t least, std::int64_t most);

template <typename Number>
CLI::Option* add_number(CLI::App& command, const char* name, Number& target, const char* type,
                        const char* meaning, std::int64_t least = 0, std::int64_t most = kMostEvents) {
  return command.add_option(name, target, meaning)->type_name(type)->transform(whole_number(least, most));
}

void add_json_flag(CLI::App& command, SharedOptions& shared);
void add_design_option(CLI::App& command, std::string& design);
void add_common_options(CLI::App& command, SharedOptions& shared);
void add_technology_option(CLI::App& command, SharedOptions& shared);
void add_network_changes(CLI::App& command, SharedOptions& shared);
void add_network_option(CLI::App& command, SharedOptions& shared);
void add_workload_options(CLI::App& command, SharedOptions& shared);

// Gives the options that a user sees.
std::vector<CLI::Option*> add_worker_options(CLI::App& command, Workers& workers);

// Each of these has a file of its own.
void add_simulation_commands(CLI::App& program, Options& options);
void add_network_commands(CLI::App& program, Options& options);
void add_learning_commands(CLI::App& program, Options& options);
void add_design_commands(CLI::App& program, Options& options);

}  // namespace hydrate
