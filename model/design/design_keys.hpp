#pragma once

#include <vector>

#include "model/design/design.hpp"
#include "model/design/keys.hpp"

namespace hydrate {

// Every key of a design file, pointing into `design`. A test keeps docs/designs.md equal to it.
std::vector<Key> design_keys(Design& design);

// From a setting for every key. Refuses what cannot be built, and looks for no technology's file.
Design assemble_design(const std::vector<Setting>& settings);

}  // namespace hydrate
