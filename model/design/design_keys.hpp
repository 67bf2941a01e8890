#pragma once

#include <vector>

#include "model/design/design.hpp"
#include "model/design/keys.hpp"

namespace hydrate {

// Every key of a design file, pointing into `design`. A test keeps docs/designs.md equal to it.
std::vector<Key> design_keys(Design& design);

}  // namespace hydrate
