#pragma once

#include <filesystem>
#include <string>

#include "model/import/importer.hpp"

namespace hydrate {

std::string import_json(const Imported& imported, const std::filesystem::path& output, double seconds);
std::string import_text(const Imported& imported, const std::filesystem::path& output, double seconds);

}  // namespace hydrate
