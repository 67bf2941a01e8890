#include "model/kernels/pooling.hpp"

#include <algorithm>
#include <catch2/catch.hpp>

#include "testbench/tests/kernels/plain.hpp"

namespace hydrate::test {
namespace {

TEST_CASE("pools of any shape equal plain loops") {
  Dice dice;
  for (int trial = 0; trial < 200; ++trial) {
    Geometry geometry = dice.geometry(150);
    const int channels = geometry.output.channels = geometry.input.channels;
    const Bytes input = dice.bytes(geometry.input.elements());

    Bytes maxima;
    std::vector<std::int32_t> sums;
    for (std::int64_t pixel = 0; pixel < geometry.output.pixels(); ++pixel) {
      const Bytes values = patch(geometry, input, pixel);
      for (int channel = 0; channel < channels; ++channel) {
        std::uint8_t largest = 0;
        int sum = 0;
        for (std::size_t i = channel; i < values.size(); i += channels) {
          largest = std::max(largest, values[i]);
          sum += values[i];
        }
        maxima.push_back(largest);
        sums.push_back(sum);
      }
    }

    INFO(describe(geometry));
    Bytes output(maxima.size(), 255);
    max_pool(geometry, input, output);
    REQUIRE_THAT(difference(output, maxima), Catch::Equals(""));
    std::vector<std::int32_t> pooled(sums.size(), -1);
    sum_pool(geometry, input, pooled);
    REQUIRE(pooled == sums);
  }
}

}  // namespace
}  // namespace hydrate::test
