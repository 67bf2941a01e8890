#pragma once

#include <cstdint>
#include <span>

#include "model/base/numbers.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

// Padding takes part as geometry.pad_value in both.
void max_pool(const Geometry& geometry, ByteView input, ByteSpan output);

// Each window's sum of raw bytes.
void sum_pool(const Geometry& geometry, ByteView input, std::span<std::int32_t> sums);

}  // namespace hydrate
