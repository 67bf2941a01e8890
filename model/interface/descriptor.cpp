#include "model/interface/descriptor.hpp"

#include <bit>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>

#include "model/base/error.hpp"

namespace hydrate {

static_assert(std::endian::native == std::endian::little, "simulated memory is accessed as host words");

using Words = std::array<std::uint32_t, kDescriptorBytes / 4>;

std::uint32_t Descriptor::parity() const {
  const auto words = std::bit_cast<Words>(bytes);
  return std::reduce(words.begin(), words.end(), 0U, std::bit_xor());
}

void Descriptor::seal() {
  auto words = std::bit_cast<Words>(bytes);
  words.back() ^= parity() ^ kDescriptorSeal;
  bytes = std::bit_cast<decltype(bytes)>(words);
}

std::int64_t Descriptor::take(int& bit, int bits) const {
  const int width = std::abs(bits);
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes.at(bit / 8), sizeof word);
  word <<= 64 - width - bit % 8;
  bit += width;
  return bits < 0 ? static_cast<std::int64_t>(word) >> (64 - width)
                  : static_cast<std::int64_t>(word >> (64 - width));
}

void Descriptor::put(int& bit, int bits, std::int64_t value, const char* name) {
  const int width = std::abs(bits);
  const std::int64_t range = std::int64_t{1} << width;
  const std::int64_t lowest = bits < 0 ? -range / 2 : 0;
  if (value < lowest || value >= lowest + range) {
    refuse("{} = {} does not fit the {} bits that a descriptor has for it", name, value, width);
  }
  const std::uint64_t mask = static_cast<std::uint64_t>(range - 1) << (bit % 8);
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes.at(bit / 8), sizeof word);
  word = (word & ~mask) | ((static_cast<std::uint64_t>(value) << (bit % 8)) & mask);
  std::memcpy(&bytes.at(bit / 8), &word, sizeof word);
  bit += width;
}

}  // namespace hydrate
