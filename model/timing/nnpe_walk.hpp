// Which inputs a descriptor's loops read, and where its outputs go.
#pragma once

#include <optional>

#include "model/base/numbers.hpp"
#include "model/compiler/output_part.hpp"
#include "model/interface/descriptor.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

// Some whole rows of a tensor, from this element of the buffer on.
struct PlainWindows {
  Geometry geometry;
  std::int64_t first = 0;
};

// If the descriptor slides an ordinary window over such rows, a kernel can read them where they lie.
std::optional<PlainWindows> plain_windows(const NnpeTask& task, std::int64_t buffer_elements);

// For any descriptor: each tap of each window in a row of outputs, with its padding written out.
// Elements are `width` bytes.
void gather_taps(const NnpeTask& task, std::int64_t output_row, ByteView buffer, int width, ByteSpan taps);

// Counted from output_address.
OutputPart outputs_of(const NnpeTask& task);

}  // namespace hydrate
