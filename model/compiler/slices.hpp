// The HD encoder takes a slice of dimensions from every vector in turn, so positions and levels lie in
// memory slice by slice.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/base/numbers.hpp"
#include "model/design/design.hpp"

namespace hydrate {

// An encoder that is narrower than a byte passes over each slice several times.
inline int slice_bits(const Design::Hd& hd) { return std::max(8, hd.encoder_bits); }

// Transposes a table of `rows` rows, whose cells are `cell_bytes` long.
inline Bytes transposed(ByteView table, std::int64_t rows, std::int64_t cell_bytes) {
  const std::int64_t columns = std::ssize(table) / cell_bytes / rows;
  Bytes result(table.size());
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      std::copy_n(&table[(row * columns + column) * cell_bytes], cell_bytes,
                  &result[(column * rows + row) * cell_bytes]);
    }
  }
  return result;
}

}  // namespace hydrate
