#include "model/design/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"

namespace hydrate {
namespace {

// False for NaN.
bool within(const Range& range, double number) {
  return (number >= range.least && number <= range.most) || (range.or_zero && number == 0);
}

bool whole_within(const Range& range, double number) {
  return within(range, number) && number == std::floor(number) &&
         (!range.powers_of_two || std::has_single_bit(static_cast<std::uint64_t>(number)));
}

// Each returns whether the setting's value suits the target.
struct Store {
  const Range& range;
  const Setting& setting;
  const double* number = std::get_if<double>(&setting.value);
  const std::string* text = std::get_if<std::string>(&setting.value);

  bool operator()(bool* target) const {
    const bool* truth = std::get_if<bool>(&setting.value);
    if (truth) *target = *truth;
    return truth != nullptr;
  }

  bool operator()(int* target) const {
    if (!number || !whole_within(range, *number)) return false;
    *target = static_cast<int>(*number);
    return true;
  }

  bool operator()(double* target) const {
    if (!number || !within(range, *number)) return false;
    *target = *number;
    return true;
  }

  bool operator()(std::vector<int>* target) const {
    const auto* list = std::get_if<std::vector<double>>(&setting.value);
    if (!list && !number) return false;
    target->clear();
    for (const double item : list ? *list : std::vector{*number}) {
      if (!whole_within(range, item)) return false;
      target->push_back(static_cast<int>(item));
    }
    return true;
  }

  bool operator()(std::string* target) const {
    if (!text || text->empty()) return false;
    *target = *text;
    return true;
  }

  bool operator()(const Choice& choice) const {
    if (!text) return false;
    const auto word = std::find(choice.words.begin(), choice.words.end(), *text);
    if (word == choice.words.end()) return false;
    choice.choose(static_cast<int>(word - choice.words.begin()));
    return true;
  }
};

struct TomlValue {
  std::string operator()(const auto* number) const { return fmt::format("{}", *number); }
  std::string operator()(std::vector<int>* list) const { return fmt::format("[{}]", fmt::join(*list, ",")); }
  std::string operator()(std::string* text) const { return toml_string(*text); }
  std::string operator()(const Choice& choice) const { return toml_string(choice.words[choice.chosen()]); }
};

// A key that is right but for its section is nearer than any that is spelt alike.
std::string nearest_key(const std::vector<Key>& keys, const std::string& wrong) {
  const auto last_part = [](const std::string& name) { return name.substr(name.rfind('.') + 1); };
  std::vector<std::string> names{"extends"};
  std::vector<std::string> namesakes;
  for (const Key& key : keys) names.push_back(key.name);
  for (const std::string& name : names) {
    if (last_part(name) == last_part(wrong)) namesakes.push_back(name);
  }
  return nearest(wrong, namesakes.empty() ? names : namesakes);
}

}  // namespace

std::string Key::value() const { return std::visit(TomlValue{}, target); }

std::string Key::allowed() const {
  if (std::holds_alternative<bool*>(target)) return "true or false";
  if (std::holds_alternative<std::string*>(target)) return "text";
  if (const auto* choice = std::get_if<Choice>(&target)) {
    return fmt::format("\"{}\"", fmt::join(choice->words, "\" or \""));
  }
  const char* kind = std::holds_alternative<double*>(target) ? "a number"
                     : range.powers_of_two                   ? "a power of two"
                                                             : "a whole number";
  return fmt::format("{}{}{} from {} to {}",
                     std::holds_alternative<std::vector<int>*>(target) ? "a list, each " : "",
                     range.or_zero ? "0, or " : "", kind, range.least, range.most);
}

SettingsByKey apply_settings(const std::vector<Key>& keys, const std::vector<Setting>& settings) {
  SettingsByKey sources;
  for (const Setting& setting : settings) {
    const auto key = std::find_if(keys.begin(), keys.end(), [&](auto& k) { return k.name == setting.key; });
    if (key == keys.end()) {
      if (setting.key == "extends") refuse("{}: extends can only stand in a file", setting.place);
      refuse("{}: unknown key '{}'; the nearest is '{}'", setting.place, setting.key,
             nearest_key(keys, setting.key));
    }
    if (!std::visit(Store{key->range, setting}, key->target)) {
      refuse("{}: {} must be {}, not {}", setting.place, key->name, key->allowed(), setting.shown);
    }
    sources[key->name] = setting;
  }
  for (const Key& key : keys) {
    if (sources.contains(key.name)) continue;
    refuse("{}: {} is missing ({})", sources.at("name").place, key.name, key.meaning);
  }
  return sources;
}

}  // namespace hydrate
