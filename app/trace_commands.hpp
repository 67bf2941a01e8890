#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/commands.hpp"
#include "model/power/technology.hpp"

namespace hydrate {

// Watches a run for --timeline and --record.
class Recordings {
 public:
  // Refuses at once what could not be recorded or written.
  Recordings(const RunOptions& options, const std::vector<std::filesystem::path>& other_inputs,
             const Design& design, const Technology& technology);
  ~Recordings();

  std::vector<Observer*> attach(const Program& program);
  void finish(const RunResult& result);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

struct ReplayOptions {
  std::filesystem::path trace;
  std::vector<std::string> rtl_blocks;  // none for the model
  RtlOptions rtl;
  std::optional<std::filesystem::path> bench;  // writes a SystemVerilog bench there, instead of simulating
};

Outcome replay_command(const ReplayOptions& options, bool json, const Progress& progress);

}  // namespace hydrate
