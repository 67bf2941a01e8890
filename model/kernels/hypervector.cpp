#include "model/kernels/hypervector.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "model/kernels/arithmetic.hpp"
#include "model/kernels/contract.hpp"
#include "model/kernels/vectorised.hpp"

namespace hydrate {

namespace {

// 512 dimensions, which the compiler maps to whatever vector registers there are.
using Slice = std::uint8_t __attribute__((vector_size(64)));

// Counts the votes of all a slice's dimensions at once: plane p holds bit p of every count.
[[gnu::always_inline]] inline void encode_slice(ByteView features, const std::uint8_t* positions,
                                                const std::uint8_t* levels, std::size_t pitch,
                                                std::size_t bytes, std::uint8_t* encoded) {
  const std::size_t votes = features.size();
  const int top = static_cast<int>(std::bit_width(votes));

  // Each count starts as far below 2^top as its dimension needs ones, so the top plane is the majority.
  const std::size_t even_start = (std::size_t{1} << top) - (votes / 2 + 1);
  const std::size_t odd_start = (std::size_t{1} << top) - (votes + 1) / 2;
  std::array<Slice, 33> planes;
  for (int p = 0; p <= top; ++p) {
    const auto start = static_cast<std::uint8_t>((even_start >> p & 1) * 0x55 + (odd_start >> p & 1) * 0xAA);
    planes[p] = Slice{} + start;
  }
  for (std::size_t feature = 0; feature < votes; ++feature) {
    Slice position{};
    Slice level{};
    std::memcpy(&position, positions + feature * pitch, bytes);
    std::memcpy(&level, levels + features[feature] * pitch, bytes);
    Slice carry = position ^ level;
    for (int p = 0; p <= top; ++p) {
      const Slice before = planes[p];
      planes[p] = before ^ carry;
      carry &= before;
    }
  }
  std::memcpy(encoded, &planes[top], bytes);
}

HYDRATE_VECTORISED void encode_slices(ByteView features, const std::uint8_t* positions,
                                      const std::uint8_t* levels, ByteSpan encoded) {
  const std::size_t size = encoded.size();
  std::size_t at = 0;
  for (; at + sizeof(Slice) <= size; at += sizeof(Slice)) {
    encode_slice(features, positions + at, levels + at, size, sizeof(Slice), &encoded[at]);
  }
  if (at < size) encode_slice(features, positions + at, levels + at, size, size - at, &encoded[at]);
}

HYDRATE_VECTORISED int count_differences(const std::uint8_t* a, const std::uint8_t* b, std::size_t size) {
  int count = 0;
  std::size_t at = 0;
  for (; at + 8 <= size; at += 8) {
    std::uint64_t left = 0;
    std::uint64_t right = 0;
    std::memcpy(&left, a + at, 8);
    std::memcpy(&right, b + at, 8);
    count += std::popcount(left ^ right);
  }
  for (; at < size; ++at) count += std::popcount(static_cast<unsigned>(a[at] ^ b[at]));
  return count;
}

}  // namespace

void encode_features(ByteView features, ByteView positions, ByteView levels, ByteSpan encoded) {
  expect_size("position vectors", positions.size(), std::ssize(features) * std::ssize(encoded));
  expect_size("level vectors", levels.size(), kHdLevels * std::ssize(encoded));
  encode_slices(features, positions.data(), levels.data(), encoded);
}

int hamming_distance(ByteView a, ByteView b) {
  expect_size("second hypervector", b.size(), std::ssize(a));
  return count_differences(a.data(), b.data(), a.size());
}

void Bundle::add(ByteView vector) {
  expect_size("bundled hypervector", vector.size(), ceil_div(std::ssize(ones_), 8));
  for (std::size_t d = 0; d < ones_.size(); ++d) ones_[d] += vector[d / 8] >> (d % 8) & 1;
  ++votes_;
}

Bytes Bundle::result() const {
  Bytes vector(ceil_div(std::ssize(ones_), 8));
  for (int d = 0; d < std::ssize(ones_); ++d) {
    if (majority(ones_[d], votes_, d)) vector[d / 8] |= 1U << (d % 8);
  }
  return vector;
}

}  // namespace hydrate
