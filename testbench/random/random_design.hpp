#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "model/design/design.hpp"

namespace hydrate {

// Compiling RTL takes far longer than running a case, so this many seeds in a row share their hardware.
constexpr std::uint32_t kSeedsPerHardware = 32;

// The RTL's parameters follow from seed / kSeedsPerHardware; the clock, DRAM and processor from the seed.
// The camera is left for the network to size.
Design random_design(std::uint32_t seed);

// The blocks that the seed's case swaps for RTL: on most hardware, all of it as one module.
std::set<std::string> random_mix(std::uint32_t seed);

std::string design_toml(Design design);

}  // namespace hydrate
