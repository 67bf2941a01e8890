#pragma once

#include <cstdint>

#include "model/design/design.hpp"
#include "model/network/network.hpp"

namespace hydrate {

struct Outline {
  Design design;  // with a camera that covers the network's frame
  Network network;
  int training_frames = 0;
};

// A random design, and the sizes of a network that fits it and runs in a moment. Whether it fits is worked
// out from the documented rules and not by compiling, so that a wrong refusal fails a case.
Outline random_outline(std::uint32_t seed);

}  // namespace hydrate
