// How the NNPE cuts a convolution's window into steps: a long tap into several vectors, and short kernel rows
// side by side into one.
#pragma once

#include <cstdint>

#include "model/compiler/boxes.hpp"
#include "model/compiler/parameter_layout.hpp"
#include "model/design/design.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

class KernelRows {
 public:
  // `window` has the kernel rows, the taps of one, and the inputs of a tap. Rows of one tap are packed, up to
  // `most_packed`.
  KernelRows(const Design& design, const BoxSize& window, std::int64_t row_length, bool unaligned,
             int most_packed);
  // For a window without groups or dilation.
  KernelRows(const Design& design, const Geometry& geometry);

  int packed() const { return packed_; }
  std::int64_t span() const { return window_[2]; }
  int step_lanes() const { return step_lanes_; }
  std::int64_t vectors() const { return ceil_div(span(), step_lanes_); }  // of a tap
  std::int64_t steps() const { return ceil_div(window_[0], packed_) * window_[1] * vectors(); }
  // A step turns the ring of banks once for all its rows, so each lands where it lies in the ring.
  int first_lane(int place) const { return static_cast<int>(place * row_length_ % ring_); }

  ParameterLayout layout(std::int64_t outputs) const;

 private:
  const Design& design_;
  BoxSize window_;
  std::int64_t row_length_;
  int step_lanes_, ring_;
  int packed_ = 1;
};

}  // namespace hydrate
