#pragma once

#include "model/base/progress.hpp"
#include "model/import/float_network.hpp"

namespace hydrate {

// Quantises quickly on generated pictures or seeded rows, and says so in the network's notes.
Network quantise_without_data(FloatNetwork trained, bool prune = false,
                              const Progress& progress = no_progress);

}  // namespace hydrate
