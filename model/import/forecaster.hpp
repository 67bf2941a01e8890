#pragma once

#include "model/import/float_network.hpp"

namespace hydrate {

// The same network as a forecaster, with its weights as they are, if it has any. Refuses all but one LSTM
// layer and a dense layer on its last state.
Network as_forecaster(const FloatNetwork& source, bool has_weights);

}  // namespace hydrate
