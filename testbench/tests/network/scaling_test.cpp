#include "model/network/scaling.hpp"

#include <catch2/catch.hpp>
#include <cmath>

#include "model/base/error.hpp"

namespace hydrate {
namespace {

constexpr OutputStage kCentred{.zero_point = 128};

TEST_CASE("a channel's scale gives gain x sum + offset, without bias") {
  const double gain = GENERATE(1.3e-5, 0x1p-10, 0.99999 / 256, 0.003, 0.02, 0.071) * GENERATE(1, -1);
  const double offset = GENERATE(0.0, 17.3, -3000.4);  // as large as an input's zero point makes it
  CAPTURE(gain, offset);
  const ChannelScale scale = channel_scale(gain, offset);
  if (scale.shift > 0) CHECK(std::bit_width(static_cast<unsigned>(std::abs(scale.multiplier))) == 10);
  double worst = 0;
  double total = 0;
  for (int i = -10000; i <= 10000; ++i) {
    const auto sum = static_cast<std::int32_t>(std::lround((i * 0.01237 - offset) / gain));
    const double error = requantise(sum, scale, kCentred) - 128 - (gain * sum + offset);
    worst = std::max(worst, std::abs(error));
    total += error;
  }
  CHECK(worst < 0.7);
  CHECK(std::abs(total / 20001) < 0.02 + std::abs(gain) / 2);  // halves round up
}

TEST_CASE("a channel without gain keeps its offset") {
  const double gain = GENERATE(0.0, 1e-30, -1e-12);
  const int sum = GENERATE(0, 1000000, -1000000);
  CHECK(requantise(sum, channel_scale(gain, 0), kCentred) == 128);
  CHECK(requantise(sum, channel_scale(gain, 37), kCentred) == 165);
  CHECK(requantise(sum, channel_scale(gain, -90), kCentred) == 38);
  CHECK(requantise(sum, channel_scale(gain, 1e20), kCentred) == 255);
}

TEST_CASE("a gain beyond the multiplier is clamped") {
  CHECK(channel_scale(1e9, 0) == ChannelScale{0, 32767, 0});
  CHECK(channel_scale(-3, 0) == ChannelScale{0, -32767, 0});
}

TEST_CASE("factors that the output stage cannot hold are refused") {
  CHECK(residual_multiplier(1.5) == 3 << 13);
  CHECK_THROWS_AS(residual_multiplier(64), InputError);
  CHECK_THROWS_AS(residual_multiplier(-1), InputError);
  CHECK_THROWS_AS(residual_multiplier(NAN), InputError);
  CHECK_THROWS_AS(channel_scale(NAN, 0), InputError);
  CHECK_THROWS_AS(channel_scale(1, INFINITY), InputError);
}

}  // namespace
}  // namespace hydrate
