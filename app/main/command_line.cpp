#include "app/main/command_line.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "app/main/options.hpp"
#include "app/output_guard.hpp"
#include "app/progress_line.hpp"
#include "app/table.hpp"
#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"
#include "model/base/process.hpp"
#include "model/base/spelling.hpp"

namespace hydrate {
namespace {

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
  std::optional<InputGuard> guard;
  // A sweep rewrites what it resumes from, and a fit has a stricter check below.
  if (command != "explore" && !options.synth.output) guard.emplace();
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
  const std::map<std::string, LearningCommand*> learning{
      {"train", train_command},
      {"enroll", options.learning.added ? add_command : enroll_command},
      {"eval", eval_command},
      {"study", study_command}};
  if (learning.contains(command)) return learning.at(command)(options.shared, options.learning, progress);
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
  add_simulation_commands(program, options);
  add_network_commands(program, options);
  add_learning_commands(program, options);
  add_design_commands(program, options);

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
