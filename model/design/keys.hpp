// A table of keys: where each value goes, and what it may be.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "model/design/settings.hpp"

namespace hydrate {

struct Range {
  double least = 0;
  double most = 0;
  bool powers_of_two = false;
  bool or_zero = false;
};

constexpr Range powers_of_two(double least, double most) { return {least, most, true}; }

// One of a few words, by its position.
struct Choice {
  std::vector<std::string> words;
  std::function<void(int)> choose;
  std::function<int()> chosen;
};

struct Key {
  std::string name;
  std::variant<bool*, int*, double*, std::vector<int>*, std::string*, Choice> target;
  Range range;  // of a number, or of each number in a list
  std::string meaning;

  std::string allowed() const;  // in words: "a power of two from 8 to 1024"
  std::string value() const;    // as TOML
};

// The setting that gave each key its value.
using SettingsByKey = std::map<std::string, Setting>;

// Stores each setting in turn. Refuses an unknown key, a value out of range, and a key left without one.
SettingsByKey apply_settings(const std::vector<Key>& keys, const std::vector<Setting>& settings);

}  // namespace hydrate
