#include "model/kernels/arithmetic.hpp"

#include <cmath>

namespace hydrate {

const SigmoidTable& sigmoid_table() {
  // No entry is near enough to a half for the host's exp() to decide its rounding.
  static const SigmoidTable table = [] {
    SigmoidTable entries{};
    for (int i = 0; i < 256; ++i) {
      entries[i] =
          static_cast<std::uint8_t>(std::min(std::round(256 / (1 + std::exp((128 - i) / 16.0))), 255.0));
    }
    return entries;
  }();
  return table;
}

}  // namespace hydrate
