#pragma once

#include "model/import/float_values.hpp"
#include "model/network/network.hpp"

namespace hydrate {

// The step and zero point under which rounding and clipping together give the least squared error. With
// `relu`, negative values count as zero. The step is 0 where a value is not finite.
Tensor least_error_range(const Shape& shape, const FloatValues& values, bool relu);

}  // namespace hydrate
