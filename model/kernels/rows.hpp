// A small matrix times a vector: a sum for each row, which is as long as the vector.
#pragma once

#include <cstdint>
#include <span>

namespace hydrate {

void multiply_rows(std::span<const std::int32_t> rows, std::span<const std::int32_t> vector,
                   std::span<std::int64_t> sums);
void multiply_rows(std::span<const float> rows, std::span<const float> vector, std::span<float> sums);

}  // namespace hydrate
