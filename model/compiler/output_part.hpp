#pragma once

#include <cstdint>

namespace hydrate {

// The elements of a layer's output that one descriptor computes. Packed, they are in the order of their
// places.
struct OutputPart {
  std::int64_t first = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 1;
  std::int64_t channels = 1;
  std::int64_t row_pitch = 0;
  std::int64_t column_pitch = 0;

  std::int64_t count() const { return rows * columns * channels; }

  std::int64_t element(std::int64_t packed) const {
    const std::int64_t pixel = packed / channels;
    return first + pixel / columns * row_pitch + pixel % columns * column_pitch + packed % channels;
  }

  bool is_one_run() const { return count() > 0 && element(count() - 1) == first + count() - 1; }

  // Calls visit(element, packed, length) for each run of adjacent elements.
  template <typename Visit>
  void for_each_run(const Visit& visit) const {
    const std::int64_t length = is_one_run() ? count() : channels;
    for (std::int64_t packed = 0; packed < count(); packed += length) visit(element(packed), packed, length);
  }
};

}  // namespace hydrate
