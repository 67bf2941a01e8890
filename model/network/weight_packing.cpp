#include "model/network/weight_packing.hpp"

#include <array>
#include <cstring>

#include "model/kernels/arithmetic.hpp"
#include "model/kernels/contract.hpp"

namespace hydrate {

void pack_weights(std::span<const std::int8_t> weights, ByteSpan packed) {
  expect_size("packed weights", packed.size(), ceil_div(std::ssize(weights), 2));
  std::array<std::uint8_t, 256> codes{};
  for (int weight = -kLargestWeight; weight <= kLargestWeight; ++weight)
    codes[weight + 128] = encode_weight(weight);
  for (std::size_t i = 0; i < weights.size() / 2; ++i) {
    packed[i] = codes[weights[2 * i] + 128] | codes[weights[2 * i + 1] + 128] << 4;
  }
  if (weights.size() % 2 != 0) packed.back() = encode_weight(weights.back());
}

void unpack_weights(ByteView packed, std::span<std::int8_t> weights) {
  expect_size("packed weights", packed.size(), ceil_div(std::ssize(weights), 2));
  std::array<std::array<std::int8_t, 2>, 256> pairs{};
  for (unsigned byte = 0; byte < 256; ++byte)
    pairs[byte] = {decode_weight(byte & 15U), decode_weight(byte >> 4U)};
  for (std::size_t i = 0; i < weights.size() / 2; ++i)
    std::memcpy(&weights[2 * i], pairs[packed[i]].data(), 2);
  if (weights.size() % 2 != 0) weights.back() = pairs[packed.back()][0];
}

}  // namespace hydrate
