// All of a network but its weights, scales and hypervectors, as JSON.
#pragma once

#include <string>
#include <string_view>

#include "model/network/network.hpp"

namespace hydrate {

std::string write_metadata(const Network& network);

// Gives an outline that is yet to be validated.
Network read_metadata(std::string_view text);

}  // namespace hydrate
