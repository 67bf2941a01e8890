// A network's sizes in TOML, as in configs/networks. docs/networks.md has the keys.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/network/network.hpp"

namespace hydrate {

constexpr const char* kDefaultNetwork = "paper";

// Gives a valid outline, named after the file. `sizes`, as for GivenSizes, replace those of its input.
Network read_description(const std::filesystem::path& path, int hd_dimensions,
                         const std::vector<std::string>& sizes = {});

}  // namespace hydrate
