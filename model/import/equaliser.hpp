#pragma once

#include <span>

#include "model/base/progress.hpp"
#include "model/import/float_network.hpp"

namespace hydrate {

// A tensor's channels share one range, in which a quiet channel has few steps. This amplifies quiet channels
// and weakens the weights that read them to match. The outputs stay as they were, and so does `kept`.
void equalise_channels(FloatNetwork& network, std::span<const Sample> samples, TensorId kept,
                       const Progress& progress);

}  // namespace hydrate
