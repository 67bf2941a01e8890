#pragma once

#include "model/import/matrix.hpp"
#include "model/import/ridge.hpp"

namespace hydrate {

// The nearest of 0, +-1, +-2, +-4, ... +-64.
float nearest_weight(float value);

// Powers of two, [output][input], in proportion to each output's fitted weights. Columns are rounded one at a
// time, and those still to come make up for the error (GPTQ). Each output keeps the best of several scales.
Matrix round_weights(const RidgeFit& fit);

}  // namespace hydrate
