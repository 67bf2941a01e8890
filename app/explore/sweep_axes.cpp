#include "app/explore/sweep_axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "model/base/configs.hpp"
#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "model/design/design_keys.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kMostChoices = 10'000;

bool is_range(const toml::table& table) {
  return table.contains("from") || table.contains("to") || table.contains("step") || table.contains("times");
}

Setting checked(const Setting& setting, bool is_axis) {
  Design design;
  std::string file;
  std::vector<Key> keys = design_keys(design);
  keys.insert(keys.end(), {{"design", &file}, {"network", &file}});
  const auto key = std::ranges::find(keys, setting.key, &Key::name);
  apply_settings(key == keys.end() ? keys : std::vector{*key}, {setting});
  // [128, 32] could mean one design or two.
  if (is_axis && std::holds_alternative<std::vector<int>*>(key->target) &&
      std::holds_alternative<double>(setting.value)) {
    refuse(
        "{}: each value of {} is a list, so its axis must be a list of lists, such as [[128, 32], [256, 64]]",
        setting.place, setting.key);
  }
  return names_a_file(setting.key) ? located(setting) : setting;
}

void refuse_repeats(const SweepAxis& axis, const std::string& place) {
  std::set<std::string> seen;
  for (const std::vector<Setting>& choice : axis.choices) {
    std::vector<std::string> values;
    values.reserve(choice.size());
    for (const Setting& setting : choice) values.push_back(setting.key + " = " + value_as_toml(setting));
    const std::string text = fmt::to_string(fmt::join(values, ", "));
    if (!seen.insert(text).second) refuse("{}: the axis {} has {{{}}} twice", place, axis.name, text);
  }
}

}  // namespace

Setting located(Setting setting) {
  const std::string kind = setting.key == "technology" ? "technologies" : setting.key + "s";
  setting.shown = text_of(setting);
  const std::vector<std::string> shipped = shipped_configs(kind);
  if (std::ranges::find(shipped, setting.shown) != shipped.end()) return setting;
  try {
    const std::filesystem::path file =
        std::filesystem::absolute(find_config(kind, setting.shown, setting.folder));
    setting.value = (std::filesystem::canonical(file.parent_path()) / file.filename()).string();
  } catch (const InputError& error) {
    refuse("{}: {}: {}", setting.place, setting.key, error.what());
  }
  return setting;
}

void SweepSource::allow_only(const toml::table& table, const std::vector<std::string>& keys) const {
  for (const auto& [key, node] : table) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    refuse("{}: unknown key '{}'; the nearest is '{}' (the keys here are {})", place(node), key.str(),
           nearest(key.str(), keys), fmt::join(keys, ", "));
  }
}

const toml::table& SweepSource::table(const toml::node& node, const std::string& name,
                                      const char* example) const {
  if (!node.is_table()) refuse("{}: {} must be a table, such as {}", place(node), name, example);
  return *node.as_table();
}

double SweepSource::number(const toml::node& node, const std::string& name) const {
  const Setting setting = setting_of(name, node, file_);
  const double* value = std::get_if<double>(&setting.value);
  if (!value || !std::isfinite(*value))
    refuse("{}: {} must be a number, not {}", setting.place, name, setting.shown);
  return *value;
}

void SweepSource::read(const toml::table& table, const std::string& key, int& target, int least,
                       int most) const {
  const Range range{static_cast<double>(least), static_cast<double>(most)};
  if (const toml::node* node = table.get(key))
    apply_settings({{key, &target, range}}, {setting_of(key, *node, file_)});
}

void SweepSource::read(const toml::table& table, const std::string& key, bool& target) const {
  if (const toml::node* node = table.get(key))
    apply_settings({{key, &target}}, {setting_of(key, *node, file_)});
}

std::vector<Setting> SweepSource::names(const toml::node& node, const std::string& key) const {
  std::vector<Setting> found;
  if (!node.is_array()) {
    found.push_back(setting_of(key, node, file_));
  } else {
    for (const toml::node& item : *node.as_array()) found.push_back(setting_of(key, item, file_));
  }
  std::string text;
  apply_settings({{key, &text}}, found.empty() ? std::vector{setting_of(key, node, file_)} : found);
  return found;
}

std::vector<Setting> SweepSource::settings(const toml::table& table) const {
  std::vector<Setting> found = settings_of(table, file_);
  for (Setting& setting : found) setting = checked(setting, false);
  return found;
}

std::vector<Setting> SweepSource::range(const std::string& key, const toml::table& table) const {
  allow_only(table, {"from", "to", "step", "times"});
  const std::string where = place(table);
  const bool multiplies = table.contains("times");
  if (!table.contains("from") || !table.contains("to") || (multiplies && table.contains("step")))
    refuse("{}: the range of {} needs 'from' and 'to', and may have 'step' or 'times'", where, key);
  const auto part = [&](const char* name) {
    return table.contains(name) ? number(*table.get(name), name) : 1;
  };
  const double from = part("from"), to = part("to"), step = part(multiplies ? "times" : "step");
  if (multiplies ? step <= 1 || from <= 0 : step <= 0)
    refuse("{}: the range of {} never ends: {}", where, key,
           multiplies ? "'times' must be above 1, and 'from' above 0" : "'step' must be above 0");

  std::vector<Setting> values;
  for (int count = 0; values.size() <= kMostChoices; ++count) {
    // Rounded, so that steps of 0.1 reach 0.3.
    const std::string text =
        fmt::format("{:.12g}", multiplies ? from * std::pow(step, count) : from + count * step);
    const auto value = decimal_number(text);
    if (!value || *value > to) break;
    values.push_back({key, *value, text, where});
  }
  return values;
}

SweepAxis SweepSource::axis(const std::string& name, const toml::node& node) const {
  SweepAxis made{name};
  const bool is_group = node.is_array_of_tables();
  if (node.is_table()) {
    for (const Setting& value : range(name, *node.as_table())) made.choices.push_back({value});
  } else if (!node.is_array()) {
    made.choices.push_back({setting_of(name, node, file_)});
  } else {
    for (const toml::node& item : *node.as_array())
      made.choices.push_back(is_group ? settings_of(*item.as_table(), file_)
                                      : std::vector{setting_of(name, item, file_)});
  }
  if (made.choices.empty()) refuse("{}: the axis {} has no values, so the space is empty", place(node), name);
  if (made.choices.size() > kMostChoices) {
    refuse("{}: the axis {} has over {} values, which is too many: take larger steps", place(node), name,
           kMostChoices);
  }
  for (std::vector<Setting>& choice : made.choices) {
    for (Setting& setting : choice) setting = checked(setting, !is_group);
  }
  refuse_repeats(made, place(node));
  return made;
}

std::vector<SweepAxis> SweepSource::axes(const toml::table& table) const {
  // The table holds its keys in alphabetical order, and the user's is wanted.
  std::map<toml::source_position, std::pair<std::string, const toml::node*>> in_order;
  for (std::vector pending{std::pair{std::string(), &table}}; !pending.empty();) {
    const auto [start, inner] = pending.back();
    pending.pop_back();
    for (const auto& [key, node] : *inner) {
      const std::string name = start + std::string(key.str());
      if (node.is_table() && !node.as_table()->empty() && !is_range(*node.as_table())) {
        pending.emplace_back(name + '.', node.as_table());
      } else {
        in_order[key.source().begin] = {name, &node};
      }
    }
  }
  std::vector<SweepAxis> found;
  found.reserve(in_order.size());
  for (const auto& [position, entry] : in_order) found.push_back(axis(entry.first, *entry.second));
  return found;
}

}  // namespace hydrate
