// Two weight codes a byte, the first in the low half.
#pragma once

#include <cstdint>
#include <span>

#include "model/base/numbers.hpp"

namespace hydrate {

// `packed` has ceil(weights / 2) bytes in both.
void pack_weights(std::span<const std::int8_t> weights, ByteSpan packed);
void unpack_weights(ByteView packed, std::span<std::int8_t> weights);

}  // namespace hydrate
