#include "model/compiler/kernel_rows.hpp"

#include <algorithm>
#include <cstdlib>

#include "model/design/buffer_shape.hpp"

namespace hydrate {

KernelRows::KernelRows(const Design& design, const Geometry& geometry, int most_packed)
    : design_(design),
      height_(geometry.window.height),
      outputs_(geometry.output.channels),
      span_(std::int64_t{geometry.window.width} * geometry.input.channels),
      row_length_(std::int64_t{geometry.input.width} * geometry.input.channels),
      step_lanes_(BufferShape(design).step_lanes(geometry.input.channels)),
      ring_(BufferShape(design).ring_bytes) {
  // No two rows may meet in a bank, wherever the window starts.
  const int slack = geometry.input.channels % BufferShape::kBankBytes == 0 ? 0 : BufferShape::kBankBytes - 1;
  const auto has_room = [&](int place) {
    for (int other = 0; other < place; ++other) {
      if (std::abs(first_lane(place) - first_lane(other)) < span_ + slack) return false;
    }
    return first_lane(place) + span_ <= step_lanes_;
  };
  while (packed_ < std::min(most_packed, height_) && has_room(packed_)) ++packed_;
}

ParameterLayout KernelRows::layout() const {
  const int lanes = design_.nnpe.lanes;
  const std::int64_t piece = step_lanes_ < lanes ? step_lanes_ : span_;
  std::vector<WeightRun> runs;
  for (int row = 0; row < height_; ++row) {
    std::int64_t place = row / packed_ * vectors() * lanes + first_lane(row % packed_);
    for (std::int64_t left = span_; left > 0; left -= piece, place += lanes)
      runs.push_back({place, std::min(left, piece)});
  }
  return {design_, design_.nnpe.units, lanes, outputs_, steps(), std::move(runs)};
}

}  // namespace hydrate
