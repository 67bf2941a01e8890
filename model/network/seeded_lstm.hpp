#pragma once

#include <span>

#include "model/kernels/convolution.hpp"
#include "model/network/network.hpp"
#include "model/network/seeding.hpp"

namespace hydrate::seeding {

// Gives the layer random weights, and centres its gates on these samples of a step's input. Gives its kernel.
Convolution seed_lstm(LstmLayer& layer, std::span<const Bytes> samples, Random& random);

}  // namespace hydrate::seeding
