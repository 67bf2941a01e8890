#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

// Convolution's sums where there are several groups, whose sums are too short for oneDNN to pay.
class GroupedConvolution {
 public:
  GroupedConvolution(const Geometry& geometry, std::span<const std::int8_t> weights);
  void accumulate(ByteView input, std::span<std::int32_t> sums) const;

 private:
  Geometry layer_;
  std::vector<std::int8_t> weights_;  // [tap][output channel][input channel of its group]
  Bytes padding_;                     // a pixel of it
};

}  // namespace hydrate
