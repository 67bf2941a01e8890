#include "model/kernels/rows.hpp"

#include "model/kernels/vectorised.hpp"

namespace hydrate {
namespace {

template <typename Value, typename Sum>
[[gnu::always_inline]] inline void multiply(std::span<const Value> rows, std::span<const Value> vector,
                                            std::span<Sum> sums) {
  for (const Value* row = rows.data(); Sum & result : sums) {
    Sum sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t i = 0; i < vector.size(); ++i) sum += static_cast<Sum>(row[i]) * vector[i];
    result = sum;
    row += vector.size();
  }
}

}  // namespace

HYDRATE_VECTORISED void multiply_rows(std::span<const std::int32_t> rows,
                                      std::span<const std::int32_t> vector, std::span<std::int64_t> sums) {
  multiply(rows, vector, sums);
}

HYDRATE_VECTORISED void multiply_rows(std::span<const float> rows, std::span<const float> vector,
                                      std::span<float> sums) {
  multiply(rows, vector, sums);
}

}  // namespace hydrate
