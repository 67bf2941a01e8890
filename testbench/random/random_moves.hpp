#pragma once

#include "model/network/network.hpp"
#include "testbench/random/dice.hpp"

namespace hydrate {

// The axes in any order, each one kept, sliced, stretched, padded, shuffled or scattered.
Sources random_sources(Dice& dice, const Shape& input);

}  // namespace hydrate
