#include "app/divergence.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "app/table.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr Cycle kCyclesBefore = 2000;
constexpr Cycle kCyclesAfter = 200;

// Without the options that write the user's files, which a second run must leave alone.
std::vector<std::string> plain_command(const std::vector<std::string>& words) {
  std::vector<std::string> command;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string name = words[index].substr(0, words[index].find('='));
    const bool writes = name == "--timeline" || name == "--record" || name == "--outputs" ||
                        name == "--coverage" || name.starts_with("--waves");
    if (writes && name == words[index]) ++index;
    if (!writes && name != "--json") command.push_back(words[index]);
  }
  return command;
}

fs::path record_waveform(const RunOptions& options, std::vector<std::string> command, Cycle cycle) {
  const std::string line = fs::current_path().string() + shell_line(command);
  const fs::path folder = options.folder.value_or(cache_folder() / "divergences" /
                                                  fmt::format("{:08x}", XXH32(line.data(), line.size(), 0)));
  std::error_code ignored;  // the run names the cause
  fs::create_directories(folder, ignored);
  const fs::path file = folder / (options.only_layer ? "replay.fst" : "divergence.fst");
  command[0] = own_program();
  command.insert(command.begin() + 2,
                 {"--waves", file, "--waves-from", std::to_string(std::max<Cycle>(0, cycle - kCyclesBefore)),
                  "--waves-to", std::to_string(cycle + kCyclesAfter)});
  const ProcessResult second = run_process(command, fs::current_path());
  if (second.status != kMismatch) throw ToolError(second.output);
  return fs::exists(file) ? file : folder;
}

}  // namespace

Leads follow_up(const RunOptions& options, const Verdict& verdict, const Progress& progress) {
  Leads leads;
  if (!verdict.divergence) return leads;
  const Divergence& divergence = *verdict.divergence;
  const std::vector<std::string> command = plain_command(options.command_line);
  // A fault belongs to a whole run, and cannot be replayed with one layer.
  const bool faulted = options.faults.on_both_sides() || options.faults.delay_burst;
  if (!options.only_layer && !divergence.layer.empty() && !faulted) {
    std::vector<std::string> replay = command;
    replay.insert(replay.begin() + 2,
                  {"--only", divergence.layer, "--at-frame", std::to_string(divergence.frame.value_or(0))});
    leads.replay_command = shell_line(replay);
  }
  if (options.rtl.waves || options.no_waves) return leads;
  // Building RTL for tracing takes longer than the verdict did, so the news goes first.
  progress("", 1, 1);
  fmt::print(stderr, "hydrate: diverged: {}; recording a waveform\n",
             printable(verdict.first_mismatches.front()));
  try {
    leads.waveform = record_waveform(options, command, divergence.cycle);
  } catch (const ToolError& error) {
    // The verdict matters more than its picture.
    fmt::print(stderr, "hydrate: no waveform was recorded: {}\n", printable_lines(error.what()));
  }
  return leads;
}

}  // namespace hydrate
