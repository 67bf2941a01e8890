// A SCALE-Sim layer table as a network. docs/networks.md says what each row becomes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/network/network.hpp"

namespace hydrate {

// Gives a valid outline, named after the file. `sizes`, as for GivenSizes, stand for the table's letters.
Network read_layer_table(const std::filesystem::path& path, const std::vector<std::string>& sizes = {});

}  // namespace hydrate
