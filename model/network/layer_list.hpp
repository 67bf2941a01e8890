// The `layers` of a TOML description.
#pragma once

#include <span>

#include "model/network/network.hpp"
#include "model/network/section.hpp"

namespace hydrate {

// Appends them to a valid frame and any layers that follow it. Those that nothing reads become outputs.
void append_layers(Network& outline, std::span<const Section> layers);

}  // namespace hydrate
