#include "model/kernels/hypervector.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "model/kernels/arithmetic.hpp"
#include "model/kernels/contract.hpp"
#include "model/kernels/vectorised.hpp"

namespace hydrate {

namespace {

// 256 dimensions. GCC would pass a vector that is wider than the host's through memory.
using Slice = std::uint8_t __attribute__((vector_size(32)));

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
  const auto bind = [&](std::size_t feature, Slice& bound) {
    Slice level{};
    bound = level;
    std::memcpy(&bound, positions + feature * pitch, bytes);
    std::memcpy(&level, levels + features[feature] * pitch, bytes);
    bound ^= level;
  };
  const auto ripple = [&](int plane, Slice& carry) {
    for (; plane <= top; ++plane) {
      const Slice before = planes[plane];
      planes[plane] = before ^ carry;
      carry &= before;
    }
  };
  // A tree of carry-save adders takes eight votes, so that only their last carry ripples.
  std::size_t feature = 0;
  for (; feature + 8 <= votes; feature += 8) {
    std::array<Slice, 8> terms;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) bind(feature + i, terms[i]);
#pragma GCC unroll 3
    for (int plane = 0; plane < 3; ++plane) {
#pragma GCC unroll 4
      for (int pair = 0; pair < 4 >> plane; ++pair) {
        const Slice odd = terms[2 * pair] ^ terms[2 * pair + 1];
        terms[pair] = (terms[2 * pair] & terms[2 * pair + 1]) | (odd & planes[plane]);
        planes[plane] ^= odd;
      }
    }
    ripple(3, terms[0]);
  }
  for (Slice bound; feature < votes; ++feature) {
    bind(feature, bound);
    ripple(0, bound);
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

HYDRATE_VECTORISED void add_votes(ByteView vector, int votes, int* ones) {
  using Counts = int __attribute__((vector_size(32)));
  constexpr Counts kBits{1, 2, 4, 8, 16, 32, 64, 128};
  for (const int byte : vector) {
    Counts counts;
    std::memcpy(&counts, ones, sizeof counts);
    counts += ((kBits & byte) == kBits) & votes;
    std::memcpy(ones, &counts, sizeof counts);
    ones += 8;
  }
}

HYDRATE_VECTORISED void take_majorities(const int* ones, int votes, ByteSpan vector) {
  constexpr std::uint64_t kGathersLowBits = 0x0102040810204080;
  Bytes bits(8 * vector.size());
  std::uint8_t* __restrict bit = bits.data();
  for (int d = 0, dimensions = static_cast<int>(bits.size()); d < dimensions; ++d)
    bit[d] = majority(ones[d], votes, d);
  for (std::uint8_t& byte : vector) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, bit, 8);
    byte = eight * kGathersLowBits >> 56U;
    bit += 8;
  }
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

void Bundle::add(ByteView vector, int votes) {
  expect_size("bundled hypervector", 8 * vector.size(), std::ssize(ones_));
  add_votes(vector, votes, ones_.data());
  votes_ += votes;
}

Bytes Bundle::result() const {
  Bytes vector(ones_.size() / 8);
  take_majorities(ones_.data(), votes_, vector);
  return vector;
}

}  // namespace hydrate
