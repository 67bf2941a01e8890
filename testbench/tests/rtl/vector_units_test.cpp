#include <array>
#include <catch2/catch.hpp>
#include <deque>
#include <optional>

#include "model/timing/sacc_engine.hpp"
#include "testbench/tests/plain_floats.hpp"
#include "testbench/tests/rtl/bench.hpp"

namespace hydrate::test {
namespace {

std::span<float> floats(ByteSpan bytes) {
  return {reinterpret_cast<float*>(bytes.data()), bytes.size() / sizeof(float)};
}

// The sums are compared in every cycle, so one that comes early fails as one that comes late does.
class UnitsBench {
 public:
  UnitsBench(const Design::Lane& lane, int units, int lanes)
      : type_(lane.type),
        lanes_(lanes),
        rtl_(build_module("vector_units", {{"LANE_TYPE", static_cast<int>(lane.type)},
                                           {"UNITS", units},
                                           {"LANES", lanes},
                                           {"FAN_IN", lane.tree_fan_in},
                                           {"UNITS_PER_MULTIPLIER", lane.units_per_multiplier}})),
        sums_(units),
        float_units_(units, PlainFloatUnit(lanes)),
        on_the_way_(sacc_latency(lane, lanes) - 1) {
    rtl_.reset();
  }

  ByteSpan activations() const { return rtl_.pin("activations_i").bytes(); }
  ByteSpan weights() const { return rtl_.pin("weights_i").bytes(); }

  void cycle(bool valid, bool first) {
    rtl_.pin("valid_i").set(valid);
    rtl_.pin("first_i").set(first);
    for (int unit = 0; valid && unit < std::ssize(sums_); ++unit) step(unit, first);
    on_the_way_.emplace_back(sums_);
    rtl_.settle();
    rtl_.clock_edge();
    for (int unit = 0; unit < std::ssize(on_the_way_.front()); ++unit)
      REQUIRE(sum(unit) == static_cast<std::int32_t>(on_the_way_.front()[unit]));
    on_the_way_.pop_front();
  }

  void drain() {
    for (std::size_t left = on_the_way_.size(); left > 0; --left) cycle(false, false);
  }

  std::int32_t sum(int unit) const {
    return static_cast<std::int32_t>(rtl_.pin("sums_o").part(unit, static_cast<int>(sums_.size())).get());
  }

 private:
  int integer_weight(int index) const {
    if (type_ == LaneType::kInt8) return static_cast<std::int8_t>(weights()[index]);
    const int code = weights()[index / 2] >> (4 * (index % 2)) & 15;
    const int size = code % 8 == 0 ? 0 : 1 << (code % 8 - 1);
    return code < 8 ? size : -size;
  }

  void step(int unit, bool first) {
    if (type_ == LaneType::kFp32) {
      if (first) float_units_[unit] = PlainFloatUnit(lanes_);
      float_units_[unit].step(floats(activations()), floats(weights()).subspan(unit * lanes_));
      sums_[unit] = float_units_[unit].sum();
      return;
    }
    if (first) sums_[unit] = 0;
    const ByteView values = activations();
    for (int lane = 0; lane < lanes_; ++lane) {
      const int weight = integer_weight(unit * lanes_ + lane);
      sums_[unit] += (values[lane] - (type_ == LaneType::kOffset && weight < 0 ? 255 : 0)) * weight;
    }
  }

  LaneType type_;
  int lanes_;
  RtlModel rtl_;
  std::vector<std::uint32_t> sums_;
  std::vector<PlainFloatUnit> float_units_;
  std::deque<std::vector<std::uint32_t>> on_the_way_;
};

TEST_CASE("integer vector units give a plain loop's sums, exactly sacc_latency() cycles later") {
  const auto [lane, units, lanes] =
      GENERATE(table<Design::Lane, int, int>({{{LaneType::kShift, 1, 2, 1}, 1, 8},
                                              {{LaneType::kShift, 1, 8, 1}, 2, 64},
                                              {{LaneType::kShift, 1, 4, 1}, 1, 256},
                                              {{LaneType::kOffset, 1, 4, 1}, 2, 32},
                                              {{LaneType::kInt8, 1, 2, 1}, 2, 16},
                                              {{LaneType::kInt8, 1, 4, 2}, 3, 32}}));
  CAPTURE(lane.type, units, lanes);
  UnitsBench bench(lane, units, lanes);

  // Every weight on every activation. Each unit's weights run at another pace, so they meet in all signs.
  const std::size_t unit_bytes = bench.weights().size() / units;
  for (int activation = 0; activation<256; activation += lanes> 32 ? 51 : 1) {
    std::ranges::fill(bench.activations(), activation);
    for (int weight = 0; weight < 256; ++weight) {
      for (int unit = 0; unit < units; ++unit)
        std::ranges::fill(bench.weights().subspan(unit * unit_bytes, unit_bytes), weight + unit * activation);
      bench.cycle(true, true);
    }
  }
  // The largest products, until the sums wrap.
  for (const int weight : {0x77, 0xFF, 0x7F, 0x80}) {
    std::ranges::fill(bench.weights(), weight);
    for (int vector = 0; vector < 140'000 / lanes; ++vector) bench.cycle(true, vector == 0);
  }
  Dice dice;
  for (int step = 0; step < 3000; ++step) {
    dice.fill(bench.activations());
    dice.fill(bench.weights());
    for (std::uint8_t& activation : bench.activations()) activation >>= dice.between(0, 8);
    const bool valid = dice.percent(75);
    bench.cycle(valid, dice.percent(30));
  }
}

TEST_CASE("fp32 vector units keep the specified order, exactly sacc_latency() cycles later") {
  UnitsBench bench({LaneType::kFp32, 1, 4, 1}, 2, 16);
  const std::span<float> activations = floats(bench.activations());

  // Beside 2^24 a lone 1 is lost, and two that have been added first are not.
  std::ranges::fill(floats(bench.weights()), 1);
  for (const auto& [first_four, added] :
       {std::pair{std::array{0x1p24F, 1.F, 1.F, 0.F}, 0}, {std::array{0x1p24F, 0.F, 1.F, 1.F}, 2}}) {
    std::ranges::copy(first_four, activations.begin());
    bench.cycle(true, true);
    bench.drain();
    CHECK(bench.sum(0) == (1 << 24) + added);
  }

  Dice dice;
  for (const auto& [least, most] : {std::pair{-12, 0}, {-4, 8}, {8, 14}, {-127, 16}, {-127, 128}}) {
    for (int step = 0; step < 2000; ++step) {
      for (const std::span<float> numbers : {activations, floats(bench.weights())}) {
        for (float& number : numbers) number = dice.percent(10) ? 0 : any_float(dice, least, most);
      }
      const bool valid = dice.percent(75);
      bench.cycle(valid, dice.percent(30));
    }
  }
}

TEST_CASE("the float multiplier and adder round as IEEE 754 does, but for subnormal numbers") {
  const bool adds = GENERATE(false, true);
  RtlModel rtl(build_module(adds ? "float_adder" : "float_multiplier", {}));
  const Pin a_pin = rtl.pin("a_i"), b_pin = rtl.pin("b_i"), result = rtl.pin(adds ? "sum_o" : "product_o");
  rtl.pin("valid_i").set(adds ? 0b1111 : 0b111);
  std::deque<std::optional<std::array<float, 2>>> on_the_way(adds ? 3 : 2);
  Dice dice;
  for (int trial = 0; trial < 300'000; ++trial) {
    // Results cancel, tie, overflow and underflow only where the exponents suit each other.
    const int exponent =
        dice.percent(20) ? std::array{-127, -126, 127, 128}[trial % 4] : dice.between(-127, 128);
    const int partner = adds ? exponent : std::array{-127, 127, 0}[trial % 3] - exponent;
    const int reach = std::array{0, 1, 28, 255}[dice.between(0, 3)];
    const auto within = [](int value) { return std::clamp(value, -127, 128); };
    const float a = any_float(dice, exponent, exponent);
    float b = any_float(dice, within(partner - reach), within(partner + reach));
    if (dice.percent(10)) b = -std::bit_cast<float>(std::bit_cast<int>(a) ^ b_pin.get() % 4 << trial % 22);
    a_pin.set(std::bit_cast<std::uint32_t>(a));
    b_pin.set(std::bit_cast<std::uint32_t>(b));
    on_the_way.emplace_back(std::array{a, b});
    rtl.settle();
    rtl.clock_edge();
    if (const auto due = on_the_way.front()) {
      const float expected = (adds ? plain_sum : plain_product)((*due)[0], (*due)[1]);
      INFO(std::hexfloat << (*due)[0] << ", " << (*due)[1]);
      REQUIRE(result.get() == std::bit_cast<std::uint32_t>(expected));
    }
    on_the_way.pop_front();
  }
}

}  // namespace
}  // namespace hydrate::test
