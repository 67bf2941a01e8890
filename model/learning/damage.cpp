#include "model/learning/damage.hpp"

#include <algorithm>
#include <cmath>

#include "model/kernels/arithmetic.hpp"

namespace hydrate {
namespace {

template <typename Flip>
void choose_bits(std::int64_t bits, double rate, Dice& dice, const Flip& flip) {
  if (rate <= 0) return;
  std::geometric_distribution<std::int64_t> gap(std::clamp(rate, 1e-15, 1 - 1e-15));
  for (std::int64_t bit = gap(dice); bit < bits; bit += 1 + gap(dice)) flip(bit);
}

}  // namespace

void add_noise(ByteSpan bytes, double deviation, Dice& dice) {
  if (deviation == 0) return;
  std::normal_distribution<float> noise(0, static_cast<float>(deviation));
  for (std::uint8_t& byte : bytes)
    byte = static_cast<std::uint8_t>(std::clamp<float>(std::floor(byte + noise(dice) + 0.5F), 0, 255));
}

void flip_bits(ByteSpan bytes, double rate, Dice& dice) {
  choose_bits(8 * std::ssize(bytes), rate, dice,
              [&](std::int64_t bit) { bytes[bit / 8] ^= 1U << (bit % 8); });
}

void flip_weight_bits(std::span<std::int8_t> weights, double rate, Dice& dice) {
  std::int64_t open = -1;  // a code is decoded anew after each flip, since zero has two
  unsigned code = 0;
  choose_bits(4 * std::ssize(weights), rate, dice, [&](std::int64_t bit) {
    if (bit / 4 != open) code = encode_weight(weights[open = bit / 4]);
    weights[open] = decode_weight(code ^= 1U << (bit % 4));
  });
}

}  // namespace hydrate
