// What a sweep has found, as results.json holds it. docs/explore.md has the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hydrate {

using Figures = std::map<std::string, double>;  // by their names in `run --json`

struct Objective {
  std::string figure;
  bool maximise = false;
};

struct FigureLimit {
  std::string figure;
  std::optional<double> least, most;
};

// A point's co-simulation.
struct Verification {
  bool passed = false;
  std::int64_t compared = 0;
  std::string note;  // why it failed, or which constraints its real activity breaks
  Figures figures;   // from real activity; empty after a failure
};

struct SweepPoint {
  std::int64_t number = 0;  // its row, from 1
  std::string design, technology, network;
  std::vector<std::pair<std::string, std::string>> settings;  // the keys that vary, and their values as TOML
  std::string front;                                          // that it competes for; empty if there is one
  bool simulated = false;                                     // otherwise it has at most its size and clock
  bool fits = false;  // its device, whether or not the sweep demands it
  bool feasible = false;
  bool pareto = false;
  std::string reason;  // why it is infeasible
  Figures figures;
  std::string design_file;  // of a Pareto point, from the sweep's folder
  std::optional<Verification> verification;
};

struct SweepOverview {
  std::string sweep;    // the file's stem
  std::string version;  // of the program
  bool searched = false;
  std::int64_t space = 0;  // points that the axes span
  std::int64_t points = 0, simulated = 0, feasible = 0;
  std::vector<Objective> objectives;
  std::vector<FigureLimit> limits;
  std::map<std::string, std::string> network_digests;  // of their files, by the points' names for them
  std::vector<std::string> notes;  // sentences, such as the floor that no point gets under
};

// A setting's value as a reader wants it: text is without its quotes.
std::string plain_value(const std::string& toml);

// Reads FOLDER/results.json, and hands over the points one by one, since there may be a million.
SweepOverview read_sweep_results(const std::filesystem::path& folder,
                                 const std::function<void(const SweepPoint&)>& take);

}  // namespace hydrate
