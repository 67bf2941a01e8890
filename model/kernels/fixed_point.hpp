// The bit-exact arithmetic of fixed lanes and their LSTM cell. docs/arithmetic.md explains it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace hydrate {

// tanh from 0 to 4, in eighths.
struct TanhSegment {
  std::uint16_t start = 0, rise = 0;
};
using TanhTable = std::array<TanhSegment, 32>;

struct FixedFormat {
  int integer_bits = 2;  // with the sign
  int fraction_bits = 12;

  std::int32_t one() const { return 1 << fraction_bits; }
  std::int32_t most() const { return (one() << (integer_bits - 1)) - 1; }

  bool holds(float value) const { return std::abs(value) <= std::ldexp(1.0F, integer_bits - 1); }
  std::int32_t nearest(float value) const {
    return static_cast<std::int32_t>(std::lround(std::clamp<float>(value * one(), ~most(), most())));
  }
  float real(std::int32_t value) const { return static_cast<float>(value) / one(); }

  // From twice as many fraction bits.
  std::int32_t rounded(std::int64_t sum) const {
    return static_cast<std::int32_t>(
        std::clamp<std::int64_t>((sum + one() / 2) >> fraction_bits, ~most(), most()));
  }

  // A chord lies below the curve, so each is raised by half of its sag.
  TanhTable tanh_table() const {
    TanhTable table;
    for (double x = 0; TanhSegment & segment : table) {
      const double low = std::tanh(x), high = std::tanh(x + 0.125),
                   sag = std::tanh(x + 0.0625) - (low + high) / 2;
      const long start = std::min<long>(std::lround((low + sag / 2) * one()), one() - 1);
      const long end = std::min<long>(std::lround((high + sag / 2) * one()), one() - 1);
      segment = {static_cast<std::uint16_t>(start), static_cast<std::uint16_t>(end - start)};
      x += 0.125;
    }
    return table;
  }

  std::int32_t tanh(std::int64_t value, const TanhTable& table) const {
    const int place_bits = fraction_bits - 3;
    const auto size = static_cast<int>(std::min<std::int64_t>(value < 0 ? ~value : value, 4 * one() - 1));
    const auto [start, rise] = table[size >> place_bits];
    const std::int32_t risen = (rise % (one() / 4) * (size % (1 << place_bits))) >> place_bits;
    const std::int32_t result = (start + risen) % one();
    return value < 0 ? ~result : result;
  }

  // From the sums of the input, forget, candidate and output gates. Advances the cell, and gives the hidden
  // value.
  std::int32_t lstm_cell(const std::int64_t* sums, std::int32_t& cell, const TanhTable& table) const {
    const auto sigmoid = [&](std::int64_t sum) -> std::int64_t {
      return (tanh(sum >> (fraction_bits + 1), table) + one()) >> 1;
    };
    cell = rounded(sigmoid(sums[1]) * cell + sigmoid(sums[0]) * tanh(sums[2] >> fraction_bits, table));
    return rounded(sigmoid(sums[3]) * tanh(cell, table));
  }
};

}  // namespace hydrate
