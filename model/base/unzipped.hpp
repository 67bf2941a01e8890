#pragma once

#include <filesystem>
#include <string>

namespace hydrate {

// A file's contents, unpacked if it is a gzip file. Refuses one that unpacks to more than 1 GiB.
std::string read_unzipped(const std::filesystem::path& path, std::size_t most_gib = 1);

}  // namespace hydrate
