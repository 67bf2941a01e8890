// A network's sizes in TOML, as in configs/networks. docs/networks.md has the keys.
#pragma once

#include <filesystem>

#include "model/network/network.hpp"

namespace hydrate {

// Gives a valid outline, named after the file.
Network read_description(const std::filesystem::path& path, int hd_dimensions);

}  // namespace hydrate
