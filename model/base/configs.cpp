#include "model/base/configs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {

namespace fs = std::filesystem;

std::vector<std::string> shipped_configs(const std::string& kind) {
  std::vector<std::string> names;
  std::error_code absent;  // then there are none
  for (const auto& entry : fs::directory_iterator(data_folder() / "configs" / kind, absent)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

fs::path find_config(const std::string& kind, const std::string& name_or_file, const fs::path& folder) {
  const auto names = shipped_configs(kind);
  if (std::find(names.begin(), names.end(), name_or_file) != names.end()) {
    return data_folder() / "configs" / kind / (name_or_file + ".toml");
  }
  std::error_code unreachable;
  if (!name_or_file.empty() && fs::exists(folder / name_or_file, unreachable)) return folder / name_or_file;
  refuse("'{}' is neither a file nor one of the shipped {}: {}", name_or_file, kind, fmt::join(names, ", "));
}

}  // namespace hydrate
