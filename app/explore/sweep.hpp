// A space of designs, and what is wanted of them. docs/explore.md describes the file.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "app/explore/results.hpp"
#include "model/design/settings.hpp"

namespace hydrate {

// Counts through the axes' choices, the last axis fastest.
using PointIndex = std::int64_t;

// Beside a design's keys, a sweep sets `design` and `network`. The value of those and of `technology` is a
// shipped name or a whole path, and `shown` is what the user wrote.
bool names_a_file(const std::string& key);

// Of the last setting of that key, which must be there.
const Setting& in_force(const std::vector<Setting>& settings, const std::string& key);
const std::string& text_of(const Setting& setting);
std::string value_as_toml(const Setting& setting);

struct SweepAxis {
  std::string name;
  std::vector<std::vector<Setting>> choices;
  bool splits_fronts = false;  // points compete only with those of the same choice

  bool sets(const std::string& key) const;  // in any choice
};

struct Sweep {
  std::string name;
  std::map<std::string, std::vector<Setting>> bases;  // by the value of `design`
  std::vector<Setting> fixed;
  std::vector<SweepAxis> axes;
  std::vector<Objective> objectives;
  std::vector<FigureLimit> limits;
  std::vector<std::string> sizes;  // as for --size, of every network
  bool cnn_alone = false;
  std::optional<std::filesystem::path> test_data;  // for the accuracy
  bool must_fit = true;
  int frames = 0;       // 0 for as many as a run takes by default
  int budget = 10'000;  // of simulations
  int seed = 1;
  int population = 64;

  PointIndex space() const;
  std::int64_t fronts() const;
  bool is_searched() const { return space() > budget; }

  std::vector<int> choices_of(PointIndex point) const;
  PointIndex point_of(const std::vector<int>& choices) const;
  std::int64_t front_of(PointIndex point) const;

  // The base design's, the fixed ones and the axes', of which a later overrides an earlier.
  std::vector<Setting> settings_at(PointIndex point) const;
  // Every value that `design`, `technology` or `network` takes.
  std::vector<Setting> files(const std::string& key) const;
  // The options that choose a point's network.
  std::vector<std::string> network_options(PointIndex point) const;
  // That the axes set, but for those three.
  std::vector<std::string> varied_keys() const;
  // With its names and settings, and no results.
  SweepPoint describe(PointIndex point) const;
};

// Reads a shipped sweep or a file. Refuses an empty or oversized space.
Sweep open_sweep(const std::string& name_or_file);

}  // namespace hydrate
