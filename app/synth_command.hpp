#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/commands.hpp"

namespace hydrate {

struct SynthOptions {
  std::string design = kDefaultDesign;
  std::vector<std::filesystem::path> liberty;
  std::optional<std::filesystem::path> rtl_folder;
  int jobs = 0;  // one for each core
  bool list_parts = false;
  int paths = 0;
  std::optional<std::filesystem::path> folder;

  bool fit = false;
  bool held_out = false;
  bool streams = false;  // are what those two are for
  bool multipliers = false;
  std::optional<std::string> weights;           // for them
  std::optional<std::filesystem::path> output;  // a technology file
  std::string command_line;                     // which that file records
};

Outcome synth_command(const SharedOptions& shared, const SynthOptions& options, const Progress& progress);

}  // namespace hydrate
