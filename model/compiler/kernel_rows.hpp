// How the NNPE cuts a convolution's window into steps: a long kernel row into several vectors, and short
// ones side by side into one.
#pragma once

#include <cstdint>

#include "model/compiler/parameter_layout.hpp"
#include "model/design/design.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

class KernelRows {
 public:
  // Packs as many rows as it can, up to `most_packed`.
  KernelRows(const Design& design, const Geometry& geometry, int most_packed);
  KernelRows(const Design& design, const Geometry& geometry)
      : KernelRows(design, geometry, design.nnpe.packed_rows) {}

  int packed() const { return packed_; }
  std::int64_t span() const { return span_; }
  int step_lanes() const { return step_lanes_; }
  std::int64_t vectors() const { return ceil_div(span_, step_lanes_); }  // of a kernel row
  std::int64_t steps() const { return ceil_div(height_, packed_) * vectors(); }
  // A step turns the ring of banks once for all its rows, so each lands where it lies in the ring.
  int first_lane(int place) const { return static_cast<int>(place * row_length_ % ring_); }

  ParameterLayout layout() const;

 private:
  const Design& design_;
  int height_, outputs_;
  std::int64_t span_, row_length_;
  int step_lanes_, ring_;
  int packed_ = 1;
};

}  // namespace hydrate
