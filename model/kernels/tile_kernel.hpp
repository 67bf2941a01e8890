#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "model/kernels/geometry.hpp"

namespace hydrate {

// One tile of a convolution by oneDNN: exact, without padding, and on the calling thread alone.
// Threads may share it.
class TileKernel {
 public:
  // Weights in oneDNN's layout, as one or more parts that add up to them.
  using Weights = std::vector<std::shared_ptr<std::int8_t>>;

  // The windows must cover the input, but for less than a stride.
  explicit TileKernel(const Geometry& tile);
  ~TileKernel();

  // Output channels that `weights` lacks get zeros.
  Weights prepare(std::span<const std::int8_t> weights) const;

  // The sums, in the tile's output shape, last until this thread's next call.
  const std::int32_t* run(const std::uint8_t* input, const Weights& weights) const;

 private:
  struct Primitives;
  std::shared_ptr<std::int8_t> reorder(std::span<const std::int8_t> weights) const;
  void run_part(const std::uint8_t* input, const std::int8_t* weights, std::int32_t* sums) const;

  Geometry tile_;
  std::unique_ptr<Primitives> primitives_;
};

}  // namespace hydrate
