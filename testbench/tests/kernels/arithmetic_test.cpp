#include "model/kernels/arithmetic.hpp"

#include <catch2/catch.hpp>
#include <cmath>

#include "testbench/tests/kernels/plain.hpp"

namespace hydrate::test {
namespace {

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

TEST_CASE("a weight's code is a sign over its shift plus one") {
  const std::array<int, 16> weights{0, 1, 2, 4, 8, 16, 32, 64, 0, -1, -2, -4, -8, -16, -32, -64};
  for (unsigned code = 0; code < 16; ++code) {
    CHECK(decode_weight(code) == weights[code]);
    CHECK(encode_weight(weights[code]) == (code == 8 ? 0 : code));
  }
}

TEST_CASE("the output stage rounds halves up, and clamps") {
  const ChannelScale half{.multiplier = 1 << 13};
  const OutputStage plain{.zero_point = 100};
  CHECK(requantise(3, half, plain) == 102);
  CHECK(requantise(-3, half, plain) == 99);
  CHECK(requantise(1 << 30, half, plain) == 255);
  CHECK(requantise(-(1 << 30), half, plain) == 0);
  CHECK(requantise(-20, half, {.zero_point = 100, .lowest = 100}) == 100);
  CHECK(requantise(10, half, {100, 0, 50, 3 << 14}, 40) == 75);
}

TEST_CASE("the sigmoid table does not depend on the host's exp") {
  for (int i = 0; i < 256; ++i) {
    const double exact = 256 * sigmoid((i - 128) / 16.0);
    CAPTURE(i);
    CHECK(std::abs(sigmoid_table()[i] - std::min(exact, 255.0)) < 0.5 - 1e-6);
  }
}

TEST_CASE("an LSTM cell follows real arithmetic") {
  Dice dice;
  double worst_cell = 0;
  double worst_hidden = 0;
  for (int sequence = 0; sequence < 500; ++sequence) {
    std::int16_t cell = 0;
    double real_cell = 0;
    for (int step = 0; step < 12; ++step) {
      const Bytes gates = dice.bytes(kGates);
      const auto gate = [&](int g) { return (gates[g] - 128) * kGateStep[g]; };
      real_cell = sigmoid(gate(1)) * real_cell + sigmoid(gate(0)) * std::tanh(gate(2));
      const double real_hidden = sigmoid(gate(3)) * std::tanh(real_cell);
      const int hidden = lstm_cell(gates.data(), cell, sigmoid_table());
      worst_cell = std::max(worst_cell, std::abs(cell / 2048.0 - real_cell));
      worst_hidden =
          std::max(worst_hidden, std::abs((hidden - kHiddenZeroPoint) * kHiddenStep - real_hidden));
    }
  }
  CHECK(worst_cell < 0.1);
  CHECK(worst_hidden < 0.05);
}

TEST_CASE("an LSTM cell saturates instead of wrapping") {
  for (const std::uint8_t candidate : {0, 255}) {
    const Bytes gates{255, 255, candidate, 255};
    std::int16_t cell = 0;
    int hidden = 0;
    for (int step = 0; step < 40; ++step) hidden = lstm_cell(gates.data(), cell, sigmoid_table());
    CHECK(cell == (candidate == 0 ? -32768 : 32767));
    CHECK(hidden == (candidate == 0 ? 1 : 255));
  }
}

}  // namespace
}  // namespace hydrate::test
