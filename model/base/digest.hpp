// The 64-bit XXH3 in hexadecimal, as `xxhsum -H3` gives it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace hydrate {

std::string hash_of(std::string_view bytes);

// The same of a file's contents, which it never holds whole.
std::string hash_of_file(const std::filesystem::path& path);

}  // namespace hydrate
