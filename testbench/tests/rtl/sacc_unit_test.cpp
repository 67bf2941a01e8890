#include <catch2/catch.hpp>
#include <deque>
#include <optional>

#include "model/timing/sacc_engine.hpp"
#include "testbench/tests/rtl/bench.hpp"

namespace hydrate::test {
namespace {

std::int32_t dot_product(ByteView activations, ByteView weights) {
  std::int32_t sum = 0;
  for (std::size_t lane = 0; lane < activations.size(); ++lane) {
    const int weight = weights[lane / 2] >> (4 * (lane % 2)) & 15;
    const int magnitude = weight % 8 == 0 ? 0 : 1 << (weight % 8 - 1);
    sum += activations[lane] * (weight < 8 ? magnitude : -magnitude);
  }
  return sum;
}

TEST_CASE("a SACC unit gives a plain loop's sums, exactly sacc_latency() cycles later") {
  const auto [lanes, fan_in] = GENERATE(table<int, int>({{8, 2}, {32, 2}, {64, 4}, {256, 4}, {256, 8}}));
  CAPTURE(lanes, fan_in);
  RtlModel unit(build_module("sacc_unit", {{"LANES", lanes}, {"FAN_IN", fan_in}}));
  const Pin valid = unit.pin("valid_i"), first = unit.pin("first_i"), result = unit.pin("sum_o");
  const ByteSpan activations = unit.pin("activations_i").bytes(), weights = unit.pin("weights_i").bytes();
  unit.reset();

  // The sum is compared in every cycle, so one that comes early fails as one that comes late does.
  std::optional<std::int32_t> sum;
  std::deque<std::optional<std::int32_t>> on_the_way(sacc_latency(lanes, fan_in) - 1);
  const auto cycle = [&](bool is_valid, bool is_first) {
    valid.set(is_valid);
    first.set(is_first);
    if (is_valid) sum = (is_first ? 0 : sum.value_or(0)) + dot_product(activations, weights);
    on_the_way.push_back(sum);
    unit.settle();
    unit.clock_edge();
    if (const auto due = on_the_way.front()) REQUIRE(static_cast<std::int32_t>(result.get()) == *due);
    on_the_way.pop_front();
  };

  // Each weight on the largest activation. With 500 vectors of 256 lanes, the largest sums need all 32 bits.
  std::ranges::fill(activations, 255);
  for (int weight = 0; weight < 16; ++weight) {
    std::ranges::fill(weights, weight * 0x11);
    for (int vector = 0; vector < 500; ++vector) cycle(true, vector == 0);
  }

  Dice dice;
  for (int step = 0; step < 5000; ++step) {
    dice.fill(activations);
    dice.fill(weights);
    cycle(dice.percent(75), dice.percent(30));
  }
}

}  // namespace
}  // namespace hydrate::test
