// The options of the commands that teach classes and measure accuracy.
#include <fmt/format.h>

#include "app/learning/studies.hpp"
#include "app/main/options.hpp"
#include "model/base/csv_table.hpp"
#include "model/network/limits.hpp"

namespace hydrate {
namespace {

constexpr const char* kLabelledData = "A folder for each class, a split list, a table, or IDX files";

template <typename Number>
CLI::Option* add_real(CLI::App& command, const char* name, Number& target, const char* type,
                      const char* meaning, double least, double most) {
  const auto check = [=](const std::string& text) {
    const double value = decimal_number(text).value_or(-1);
    return value >= least && value <= most
               ? ""
               : fmt::format("must be a number from {} to {}, not '{}'", least, most, text);
  };
  return command.add_option(name, target, meaning)->type_name(type)->check(check);
}

void add_data(CLI::App& command, Options& options, const char* meaning, int most_files = 1) {
  LearningOptions& learning = options.learning;
  command.add_option("data", learning.data, meaning)
      ->type_name("DATA")
      ->required()
      ->expected(1, most_files)
      ->allow_extra_args(most_files > 1);
  command.add_option("--root", learning.choices.root, "Where the files of a list or a table are")
      ->type_name("DIR");
  command.add_option("--without", learning.choices.without, "Leaves out these classes")
      ->type_name("CLASS,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_network_option(command, options.shared);
  add_design_option(command, learning.design);
  add_common_options(command, options.shared);
  command.callback([&command, &learning] {
    learning.names_network = command.count("--network") > 0;
    learning.names_design = command.count("--design") + command.count("--set") > 0;
    for (const CLI::Option* option : command.parse_order()) learning.given.push_back(option->get_name());
  });
}

void add_enrolment(CLI::App& command, LearningOptions& learning) {
  auto* check =
      command.add_option("--check", learning.check, "Other labelled data, to score on")->type_name("DATA");
  add_real(command, "--hold-out", learning.hold_out, "SHARE", "Scores on this share of each class instead",
           0.01, 0.99)
      ->excludes(check);
  add_number(command, "--spacing", learning.spacing, "FRAMES",
             "Between a window's frames; by default it spans a clip", 1, limits::kSpacing);
  add_number(command, "--retrain", learning.enrolment.passes, "PASSES",
             "Over the exemplars' errors; 0 only bundles", 0, 10'000)
      ->capture_default_str();
  add_number(command, "--seed", learning.enrolment.seed, "S", "Of all that is random", 0, 1'000'000'000)
      ->capture_default_str();
}

std::vector<CLI::Option*> add_gradients(CLI::App& command, LearningOptions& learning) {
  training::Settings& settings = learning.training;
  auto* whole = command.add_flag("--whole", settings.whole, "Trains the CNN too, on a GPU if there is one");
  return {
      whole,
      command.add_option("--teacher", learning.teacher, "The float CNN that was imported, for the teacher")
          ->type_name("SOURCE")
          ->excludes(whole),
      add_number(command, "--epochs", settings.epochs, "N", "By default 3 to 8, or more for little data", 1,
                 1'000'000),
      add_number(command, "--batch", settings.batch, "N", "Examples in each step; by default 32 to 256", 1,
                 4096),
      add_real(command, "--rate", settings.rate, "X", "Adam's highest learning rate", 1e-9, 1)
          ->capture_default_str(),
      add_real(command, "--trackers", settings.trackers, "SHARE",
               "Of the first LSTM layer's units, built to follow motion", 0, 1)
          ->capture_default_str(),
      add_real(command, "--lambda-d", settings.distillation, "X", "The distillation loss's weight", 0, 1000)
          ->capture_default_str()};
}

CLI::Option* add_output(CLI::App& command, LearningOptions& learning) {
  return command.add_option("-o,--output", learning.output, "The network file to write")->type_name("FILE");
}

void add_horizon(CLI::App& command, LearningOptions& learning) {
  add_number(command, "--horizon", learning.horizon, "STEPS",
             "From a history's end to its forecast, in place of the network's", 1, limits::kSide);
}

void add_train(CLI::App& program, Options& options) {
  auto& command =
      *program.add_subcommand("train", "Trains a video pipeline on labelled clips, or a stream's network");
  LearningOptions& learning = options.learning;
  add_data(command, options,
           "A folder for each class, a split list, a table or IDX files; for a forecaster, a series");
  add_horizon(command, learning);
  add_output(command, learning)->required();
  add_enrolment(command, learning);
  add_gradients(command, learning);
  add_real(command, "--lambda-bits", learning.training.bit_weight, "X", "The bit loss's weight", 0, 1000)
      ->capture_default_str();
}

void add_enroll(CLI::App& program, Options& options) {
  auto& command =
      *program.add_subcommand("enroll", "Makes HD exemplars without gradients, or adds one in situ");
  LearningOptions& learning = options.learning;
  add_data(command, options, "Labelled data; with --add, the new class's clips",
           CLI::detail::expected_max_vector_size);
  add_output(command, learning);
  add_enrolment(command, learning);
  auto* add =
      command.add_option("--add", learning.added, "Adds this class through the hardware's training mode")
          ->type_name("NAME");
  for (const char* name :
       {"--root", "--without", "--check", "--hold-out", "--spacing", "--retrain", "--seed"})
    add->excludes(name);
  add_technology_option(command, options.shared);
  command.get_option("--technology")->needs(add);
  command
      .add_option("--rtl", learning.rtl_blocks,
                  "Blocks to simulate as RTL: pre, nnpe, lstm, hd, post, bus or all")
      ->type_name("BLOCK,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs(add);
  command.add_flag("--cosim", learning.cosim, "Trains in the TLM and the RTL, and compares them")->needs(add);
}

void add_eval(CLI::App& program, Options& options) {
  auto& command =
      *program.add_subcommand("eval", "Measures a network's accuracy, through the bit-exact model");
  add_data(command, options, kLabelledData);
  command.get_option("--network")->required()->default_str("");
  add_horizon(command, options.learning);
  add_real(command, "--hold-out", options.learning.hold_out, "SHARE",
           "Of a series, the last rows to score on; by default 0.3", 0.01, 0.99);
  command.add_option("--out", options.learning.folder, "Writes tables and the confusion matrix there")
      ->type_name("DIR");
}

void add_study(CLI::App& program, Options& options) {
  auto& command =
      *program.add_subcommand("study", "Plots accuracy against dimensions, noise, bit flips or the bit loss");
  LearningOptions& learning = options.learning;
  std::vector<std::string> names;
  for (const Study& study : studies()) names.emplace_back(study.name);
  command.add_option("study", learning.study, "What to vary")->required()->check(CLI::IsMember(names));
  add_data(command, options, kLabelledData);
  add_enrolment(command, learning);
  command.add_option("--values", learning.values, "In place of the study's own")
      ->type_name("X,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_number(command, "--repeats", learning.repeats, "N",
             "Seeds for each point; by default 3, and 1 for lambda", 1, 1000);
  command.add_option("--out", learning.folder, "Writes the plots and a table there")->type_name("DIR");
  const auto only_for_lambda = [&learning](const std::string& /*text*/) {
    return learning.study == "lambda" ? "" : "is only for the study of lambda";
  };
  for (CLI::Option* option : add_gradients(command, learning)) option->check(only_for_lambda);
}

}  // namespace

void add_learning_commands(CLI::App& program, Options& options) {
  add_train(program, options);
  add_enroll(program, options);
  add_eval(program, options);
  add_study(program, options);
}

}  // namespace hydrate
