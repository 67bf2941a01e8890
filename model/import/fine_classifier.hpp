#pragma once

#include "model/import/float_network.hpp"

namespace hydrate {

// Whether the last layer is fully connected, and reads the layer before it and nothing else.
bool ends_in_classifier(const Network& network);

// No later layer can make up for a classifier's rounding, and it has only one example in each sample. So one
// with at most a tenth of the weights becomes two layers, whose sum has two powers of two for each weight.
// Says whether it did.
bool split_classifier(FloatNetwork& network);

}  // namespace hydrate
