// The commands that teach a network classes, and that measure its accuracy.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/commands.hpp"
#include "model/learning/enrolment.hpp"
#include "model/training/job.hpp"

namespace hydrate {

struct LearningOptions {
  std::vector<std::filesystem::path> data;  // several only for `added`
  DataChoices choices;
  std::optional<std::filesystem::path> check;
  std::optional<double> hold_out;
  std::optional<std::filesystem::path> output, folder;
  std::string design = kDefaultDesign;
  bool names_design = false;  // or sets a key of it
  bool names_network = false;

  std::optional<int> spacing;
  EnrolSettings enrolment;  // its dimensions are the design's
  training::Settings training;
  std::optional<std::string> teacher;
  std::vector<std::string> given;  // the names of all options on the command line
  std::optional<int> horizon;      // of a forecaster

  std::optional<std::string> added;  // a class, in situ
  std::vector<std::string> rtl_blocks;
  bool cosim = false;

  std::string study;
  std::vector<double> values;
  std::optional<int> repeats;
};

using LearningCommand = Outcome(const SharedOptions& shared, const LearningOptions& options,
                                const Progress& progress);
LearningCommand train_command, enroll_command, add_command, eval_command, study_command;

}  // namespace hydrate
