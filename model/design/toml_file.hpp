// The steps of read_settings(), for files that hold more than settings.
#pragma once

#include <toml++/toml.h>

#include "model/design/settings.hpp"

namespace hydrate {

// Refuses what is not TOML, or has no line 'version = 1'. The table is without that line.
toml::table read_toml(const std::filesystem::path& file);

Setting setting_of(const std::string& key, const toml::node& value, const std::filesystem::path& file);

// With the keys of the tables inside it dotted.
std::vector<Setting> settings_of(const toml::table& table, const std::filesystem::path& file);

}  // namespace hydrate
