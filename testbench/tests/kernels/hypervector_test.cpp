#include "model/kernels/hypervector.hpp"

#include <catch2/catch.hpp>

#include "model/kernels/arithmetic.hpp"
#include "testbench/tests/kernels/plain.hpp"

namespace hydrate::test {
namespace {

int bit(const Bytes& vectors, std::int64_t index) { return vectors[index / 8] >> (index % 8) & 1; }

TEST_CASE("the bit-sliced encoder equals a count per dimension") {
  const int features = GENERATE(1, 2, 3, 16, 63, 64, 512);
  const int dimensions = GENERATE(8, 200, 512, 1096);
  Dice dice;
  const Bytes values = dice.bytes(features);
  const Bytes positions = dice.bytes(features * dimensions / 8);
  const Bytes levels = dice.bytes(kHdLevels * dimensions / 8);
  Bytes expected(dimensions / 8);
  for (int d = 0; d < dimensions; ++d) {
    int ones = 0;
    for (int f = 0; f < features; ++f) {
      ones += bit(positions, f * dimensions + d) ^ bit(levels, values[f] * dimensions + d);
    }
    if (majority(ones, features, d)) expected[d / 8] |= 1U << (d % 8);
  }
  Bytes encoded(expected.size());
  encode_features(values, positions, levels, encoded);
  CAPTURE(features, dimensions);
  CHECK_THAT(difference(encoded, expected), Catch::Equals(""));
}

TEST_CASE("a unanimous vote does not overflow the encoder's counts") {
  const int features = GENERATE(1, 255, 256, 257);
  const std::uint8_t vote = GENERATE(0x00, 0xFF);
  Bytes encoded(1);
  encode_features(Bytes(features), Bytes(features, vote), Bytes(kHdLevels), encoded);
  CHECK(encoded == Bytes{vote});
}

TEST_CASE("a tied vote gives 1 in odd dimensions only") {
  Bytes encoded(1);
  encode_features(Bytes{0, 0}, Bytes{0x00, 0xFF}, Bytes(kHdLevels), encoded);
  CHECK(encoded == Bytes{0xAA});

  Bundle bundle(16);
  bundle.add(Bytes{0x0F, 0xFF});
  bundle.add(Bytes{0xF0, 0x0F});
  CHECK(bundle.result() == Bytes{0xAA, 0xAF});
  bundle.add(Bytes{0x35, 0x40});
  CHECK(bundle.result() == Bytes{0x35, 0x4F});
}

TEST_CASE("the Hamming distance counts every differing bit") {
  const int bytes = GENERATE(1, 8, 13, 512);
  Dice dice;
  const Bytes a = dice.bytes(bytes);
  const Bytes b = dice.bytes(bytes);
  int expected = 0;
  for (int d = 0; d < 8 * bytes; ++d) expected += bit(a, d) ^ bit(b, d);
  CHECK(hamming_distance(a, b) == expected);
}

}  // namespace
}  // namespace hydrate::test
