// The versioned network file (.hyd). docs/networks.md has its layout.
#pragma once

#include <filesystem>

#include "model/network/network.hpp"

namespace hydrate {

void save_network(const Network& network, const std::filesystem::path& path);

// Refuses a file that is truncated, damaged, inconsistent or of a later version.
Network load_network(const std::filesystem::path& path);

}  // namespace hydrate
