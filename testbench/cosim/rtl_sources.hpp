// The RTL as texts, for tools whose results are cached by what they were given.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace hydrate {

using SourceFiles = std::map<std::filesystem::path, std::string>;

// From a user's copy of rtl/, or else the shipped one. Each path begins with rtl/.
SourceFiles read_sources(const std::optional<std::filesystem::path>& folder);

void write_sources(const std::filesystem::path& folder, const SourceFiles& sources);

// A line for each file, with its hash.
std::string identity_of(const SourceFiles& sources);

void make_cache_folder(const std::filesystem::path& folder);

}  // namespace hydrate
