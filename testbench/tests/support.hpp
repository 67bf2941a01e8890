#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

#include "model/base/files.hpp"

namespace hydrate::test {

// A file of the outside data beside the checkout. Where it is absent, CTest lists the case as skipped.
inline std::optional<std::filesystem::path> outside_data(const std::string& name) {
  const auto path = data_folder().parent_path() / "shared" / "data" / name;
  if (std::filesystem::exists(path)) return path;
  std::printf("SKIPPED: %s is absent\n", path.c_str());
  return std::nullopt;
}

}  // namespace hydrate::test
