// The files shipped in configs/. A kind is a folder there: "designs", "technologies" or "networks".
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hydrate {

// In alphabetical order, without ".toml".
std::vector<std::string> shipped_configs(const std::string& kind);

// The shipped file of that name, or else the user's, relative to `folder`. Refuses what is neither.
std::filesystem::path find_config(const std::string& kind, const std::string& name_or_file,
                                  const std::filesystem::path& folder = {});

}  // namespace hydrate
