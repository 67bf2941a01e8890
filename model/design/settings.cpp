#include "model/design/settings.hpp"

#include <algorithm>
#include <sstream>

#include "model/base/configs.hpp"
#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/design/toml_file.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr double kFileVersion = 1;

double number_in(const toml::node& node) {
  return node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.as_floating_point()->get();
}

void take_value(Setting& setting, const toml::node& node) {
  std::ostringstream shown;
  if (node.is_table()) {
    shown << "a table";
  } else {
    shown << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  }
  setting.shown = shown.str();

  const toml::array* list = node.as_array();
  if (node.is_number()) {
    setting.value = number_in(node);
    if (node.is_floating_point()) setting.shown = fmt::format("{}", number_in(node));
  } else if (node.is_boolean()) {
    setting.value = node.as_boolean()->get();
  } else if (node.is_string()) {
    setting.value = node.as_string()->get();
  } else if (list && std::all_of(list->begin(), list->end(), [](auto& item) { return item.is_number(); })) {
    std::vector<double> numbers;
    for (const toml::node& item : *list) numbers.push_back(number_in(item));
    setting.value = numbers;
  }
}

void flatten(const toml::table& table, const std::string& prefix, const fs::path& file,
             std::vector<Setting>& settings) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (node.is_table()) {
      flatten(*node.as_table(), key + ".", file, settings);
    } else {
      Setting setting = setting_of(key, node, file);
      // To TOML, a.b and "a.b" are two keys.
      if (std::ranges::find(settings, key, &Setting::key) != settings.end())
        refuse("{}: {} is given twice", setting.place, key);
      settings.push_back(std::move(setting));
    }
  }
}

std::optional<Setting> extract(std::vector<Setting>& settings, const std::string& key) {
  const auto found = std::find_if(settings.begin(), settings.end(), [&](auto& s) { return s.key == key; });
  if (found == settings.end()) return std::nullopt;
  Setting setting = *found;
  settings.erase(found);
  return setting;
}

void check_version(const toml::node* node, const fs::path& file) {
  if (!node) refuse("{}: the line 'version = {}' is missing from its top", file.string(), kFileVersion);
  const Setting version = setting_of("version", *node, file);
  const double* number = std::get_if<double>(&version.value);
  if (!number || *number != kFileVersion) {
    refuse("{}: version is {}, but this program reads only 'version = {}'", version.place, version.shown,
           kFileVersion);
  }
}

fs::path extended_file(const std::string& kind, const Setting& extends) {
  const auto* name = std::get_if<std::string>(&extends.value);
  if (!name) refuse("{}: extends must be a name or a file in quotes, not {}", extends.place, extends.shown);
  try {
    return find_config(kind, *name, extends.folder);
  } catch (const InputError& error) {
    refuse("{}: extends: {}", extends.place, error.what());
  }
}

std::optional<toml::table> parse_value(const std::string& text) {
  try {
    auto table = toml::parse("value = " + text);
    if (table.size() == 1) return table;
  } catch (const toml::parse_error&) {  // the caller tries another reading
  }
  return std::nullopt;
}

std::vector<Setting> read_chain(const std::string& kind, const std::string& name_or_file,
                                const std::optional<std::string>& base, std::vector<fs::path>& visited) {
  std::vector<Setting> settings;
  const auto was_visited = [&](const fs::path& file) {
    return std::any_of(visited.begin(), visited.end(),
                       [&](auto& seen) { return fs::equivalent(seen, file); });
  };
  for (fs::path file = find_config(kind, name_or_file);;) {
    auto own = settings_of(read_toml(file), file);
    const auto extends = extract(own, "extends");
    const auto name = extract(own, "name");
    if (visited.empty()) {
      own.push_back(name.value_or(Setting{.key = "name", .value = file.stem().string(), .place = file}));
    }
    settings.insert(settings.begin(), own.begin(), own.end());
    visited.push_back(file);

    if (!extends && !base) return settings;
    file = extends ? extended_file(kind, *extends) : find_config(kind, *base);
    if (!was_visited(file)) continue;
    if (!extends) return settings;  // this was the base itself
    refuse("{}: extends leads in a circle, back to {}", extends->place, file.string());
  }
}

}  // namespace

toml::table read_toml(const fs::path& file) {
  try {
    toml::table table = toml::parse(read_file(file));
    check_version(table.get("version"), file);
    table.erase("version");
    return table;
  } catch (const toml::parse_error& error) {
    refuse("{}:{}: not valid TOML: {}", file.string(), error.source().begin.line, error.description());
  }
}

Setting setting_of(const std::string& key, const toml::node& value, const fs::path& file) {
  Setting setting{.key = key,
                  .place = fmt::format("{}:{}", file.string(), value.source().begin.line),
                  .folder = file.parent_path()};
  take_value(setting, value);
  return setting;
}

std::vector<Setting> settings_of(const toml::table& table, const fs::path& file) {
  std::vector<Setting> settings;
  flatten(table, "", file, settings);
  return settings;
}

std::vector<Setting> read_settings(const std::string& kind, const std::string& name_or_file,
                                   const std::optional<std::string>& base) {
  std::vector<fs::path> files;
  return read_chain(kind, name_or_file, base, files);
}

std::vector<fs::path> config_chain(const std::string& kind, const std::string& name_or_file,
                                   const std::optional<std::string>& base) {
  std::vector<fs::path> files;
  read_chain(kind, name_or_file, base, files);
  return files;
}

std::string toml_string(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

Setting parse_setting(const std::string& assignment) {
  const auto equals = assignment.find('=');
  if (equals == std::string::npos) refuse("--set {}: write it as KEY=VALUE", assignment);
  const std::string text = trimmed(assignment.substr(equals + 1));
  Setting setting{.key = trimmed(assignment.substr(0, equals)), .value = text, .place = "--set"};
  auto table = parse_value(text);
  if (!table) table = parse_value("[" + text + "]");
  if (table) {
    setting.value = std::monostate();
    take_value(setting, *table->get("value"));
  }
  setting.shown = "'" + text + "'";
  return setting;
}

}  // namespace hydrate
