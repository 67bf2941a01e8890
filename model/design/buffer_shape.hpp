// The widths of the on-chip buffers, as the RTL derives them from a design.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "model/base/numbers.hpp"
#include "model/design/design.hpp"

namespace hydrate {

// Rows of parameters are padded to whole beats, or to a whole fraction of one.
constexpr std::int64_t row_pitch(std::int64_t bytes, std::int64_t bus_bytes) {
  return bytes >= bus_bytes ? round_up(bytes, bus_bytes)
                            : static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(bytes)));
}

// Rows of scales that stay in the NNPE. Few groups have a single row of weights.
inline int resident_groups(const Design& design) { return (design.nnpe.resident_rows + 1) / 2; }

// Of the NNPE's activation buffers.
struct BufferShape {
  static constexpr int kBankBytes = 8;

  explicit BufferShape(const Design& design)
      : lanes(design.nnpe.lanes),
        outputs(std::max(design.nnpe.units, design.nnpe.pool_lanes)),
        word_bytes(covering(design.bus_bytes(), design.activation_bytes() * outputs)),
        vector_lanes(covering(lanes, outputs)),
        ring_bytes(std::max(2 * word_bytes, design.activation_bytes() == 1 ? lanes : 8 * lanes)) {}

  // The lanes that a convolution's step fills. A run may not come round the ring to its first bank, so
  // where taps do not start on a bank, a vector as wide as the ring gives one up.
  int step_lanes(bool unaligned) const {
    return ring_bytes == lanes && unaligned ? lanes - kBankBytes : lanes;
  }

  int lanes;
  int outputs;  // most that are written in a cycle
  int word_bytes;
  int vector_lanes;
  int ring_bytes;  // one word from each of a buffer's banks

 private:
  static int covering(int one, int other) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(one, other))));
  }
};

}  // namespace hydrate
