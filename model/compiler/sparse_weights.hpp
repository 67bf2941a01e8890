// The weights of nnpe.sparse: 12 bits for four lanes, as rtl/lanes/sparse_weights.sv expands them.
#pragma once

#include <cstdint>
#include <span>

#include "model/base/numbers.hpp"

namespace hydrate {

// `weights` are a multiple of eight. It refuses more than two that are not zero among four.
void pack_sparse_weights(std::span<const std::int8_t> weights, ByteSpan packed);
void unpack_sparse_weights(ByteView packed, std::span<std::int8_t> weights);

}  // namespace hydrate
