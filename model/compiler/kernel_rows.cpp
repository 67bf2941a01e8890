#include "model/compiler/kernel_rows.hpp"

#include <algorithm>
#include <cstdlib>

#include "model/design/buffer_shape.hpp"

namespace hydrate {

KernelRows::KernelRows(const Design& design, const BoxSize& window, std::int64_t row_length, bool unaligned,
                       int most_packed)
    : design_(design),
      window_(window),
      row_length_(row_length),
      step_lanes_(BufferShape(design).step_lanes(unaligned)),
      ring_(BufferShape(design).ring_bytes) {
  // No two rows may meet in a bank, wherever the window starts.
  const int slack = unaligned ? BufferShape::kBankBytes - 1 : 0;
  const auto has_room = [&](int place) {
    for (int other = 0; other < place; ++other) {
      if (std::abs(first_lane(place) - first_lane(other)) < span() + slack) return false;
    }
    return first_lane(place) + span() <= step_lanes_;
  };
  while (window[1] == 1 && packed_ < std::min<std::int64_t>(most_packed, window[0]) && has_room(packed_))
    ++packed_;
}

KernelRows::KernelRows(const Design& design, const Geometry& geometry)
    : KernelRows(design,
                 {geometry.window.height, 1, std::int64_t{geometry.window.width} * geometry.input.channels},
                 std::int64_t{geometry.input.width} * geometry.input.channels,
                 geometry.input.channels % BufferShape::kBankBytes != 0, design.nnpe.packed_rows) {}

ParameterLayout KernelRows::layout(std::int64_t outputs) const {
  const int lanes = design_.nnpe.lanes;
  const std::int64_t piece = step_lanes_ < lanes ? step_lanes_ : span();
  std::vector<WeightRun> runs;
  for (int tap = 0; tap < window_[0] * window_[1]; ++tap) {
    std::int64_t place = tap / packed_ * vectors() * lanes + first_lane(tap % packed_);
    for (std::int64_t left = span(); left > 0; left -= piece, place += lanes)
      runs.push_back({place, std::min(left, piece)});
  }
  return {design_, design_.nnpe.units, lanes, outputs, steps(), std::move(runs), design_.nnpe.sparse};
}

}  // namespace hydrate
