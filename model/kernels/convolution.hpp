#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "model/base/numbers.hpp"
#include "model/kernels/arithmetic.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

class GroupedConvolution;

// A tuned, exact convolution with 8-bit weights. A matrix times a vector is the 1x1 case.
class Convolution {
 public:
  // The weights are [output channel][kernel row][kernel column][input channel of its group], and are copied.
  Convolution(const Geometry& geometry, std::span<const std::int8_t> weights);
  ~Convolution();
  Convolution(Convolution&&) noexcept;
  Convolution& operator=(Convolution&&) noexcept;

  // Sums of weight times raw input byte, in the output's shape.
  void accumulate(ByteView input, std::span<std::int32_t> sums) const;

  // The same through the output stage. `residual` is empty or has the output's shape.
  void run(ByteView input, std::span<const ChannelScale> scales, const OutputStage& stage, ByteView residual,
           ByteSpan output) const;

 private:
  struct Plan;
  Shape output_;
  std::unique_ptr<Plan> plan_;  // one of these two
  std::unique_ptr<GroupedConvolution> grouped_;
};

}  // namespace hydrate
