#include <catch2/catch.hpp>

#include "model/kernels/booth.hpp"
#include "synthesis/multipliers.hpp"
#include "testbench/tests/rtl/bench.hpp"

namespace hydrate::test {
namespace {

using Pairs = std::vector<std::pair<std::int64_t, std::int64_t>>;
__extension__ using Product = __int128;

// All pairs of 8 bits. Otherwise each pair of extremes, and random ones of any size.
Pairs pairs_of(int bits) {
  const int spare = 64 - bits;
  std::vector<std::int64_t> edges;
  for (int small = -128; small < 128 && bits == 8; ++small) edges.push_back(small);
  for (const std::int64_t edge :
       {INT64_MIN, INT64_MAX, INT64_C(0), INT64_C(0x5555555555555555), INT64_C(0x6666666666666666)}) {
    for (const std::int64_t flips : {0, 1, -1, -2}) edges.push_back(edge >> spare ^ flips);
  }
  Pairs pairs;
  for (const std::int64_t x : edges) {
    for (const std::int64_t y : edges) pairs.emplace_back(x, y);
  }
  std::mt19937_64 dice(bits);
  const auto draw = [&] {
    const auto value = static_cast<std::int64_t>(dice());
    return value >> (spare + (dice() % 2 == 0 ? 0 : dice() % bits));
  };
  while (pairs.size() < 20'000) pairs.push_back({draw(), draw()});
  return pairs;
}

class MultiplierBench {
 public:
  MultiplierBench(const char* module, int bits, const std::map<std::string, int>& parameters)
      : rtl(build_module(module, parameters)), bytes_(bits / 8) {}

  void offer(std::int64_t x, std::int64_t y) {
    std::memcpy(rtl.pin("x_i").bytes().data(), &x, bytes_);
    std::memcpy(rtl.pin("y_i").bytes().data(), &y, bytes_);
  }
  void cycle() {
    rtl.settle();
    rtl.clock_edge();
  }
  bool holds_product(std::int64_t x, std::int64_t y) const {
    const Product product = Product{x} * y;
    return std::memcmp(rtl.pin("product_o").bytes().data(), &product, 2 * bytes_) == 0;
  }

  RtlModel rtl;

 private:
  std::size_t bytes_;
};

TEST_CASE("both Booth multipliers give each product, in the cycles that the model predicts") {
  const int bits = GENERATE(8, 16, 32, 64), two_speed = GENERATE(0, 1);
  MultiplierBench bench("booth_multiplier", bits,
                        {{"X_BITS", bits}, {"Y_BITS", bits}, {"TWO_SPEED", two_speed}});
  bench.rtl.reset();
  const Pin start = bench.rtl.pin("start_i"), ready = bench.rtl.pin("ready_o");
  std::int64_t right = 0;
  const Pairs pairs = pairs_of(bits);
  for (const auto& [x, y] : pairs) {
    bench.offer(x, y);
    start.set(1);
    bench.cycle();
    start.set(0);
    bench.offer(~x, ~y);  // it must have taken them
    int cycles = 1;
    for (; !ready && cycles < 2 * bits; ++cycles) bench.cycle();
    if (!bench.holds_product(x, y) ||
        cycles != (two_speed != 0 ? two_speed_cycles(y, bits) : serial_booth_cycles(bits)))
      FAIL(x << " x " << y << " in " << bits << " bits is wrong, or took " << cycles << " cycles");
    ++right;
  }
  CHECK(right >= (bits == 8 ? 65'536 : 20'000));
}

TEST_CASE("both parallel multipliers give a product in each cycle", "[full]") {
  const int bits = GENERATE(8, 16, 32, 64), stages = GENERATE(1, 4);
  MultiplierBench bench("parallel_multiplier", bits, {{"BITS", bits}, {"STAGES", stages}});
  const Pairs pairs = pairs_of(bits);
  std::int64_t wrong = 0;
  for (std::int64_t index = 0; index < std::ssize(pairs); ++index) {
    bench.offer(pairs[index].first, pairs[index].second);
    bench.cycle();
    if (const std::int64_t due = index + 1 - stages; due >= 0)
      wrong += bench.holds_product(pairs[due].first, pairs[due].second) ? 0 : 1;
  }
  CAPTURE(bits, stages);
  CHECK(wrong == 0);
}

TEST_CASE("three Booth digits in four of a uniform factor are not zero, and lanes wait for the slowest") {
  const int bits = GENERATE(8, 64);
  const Multiplier multiplier{MultiplierKind::kTwoSpeed, bits};
  CHECK(multiplier.mean_cycles(uniform_factors(bits)) == Approx(1 + bits / 2.0 * 1.75).epsilon(0.002));
  CHECK(multiplier.mean_cycles(gaussian_factors(bits, 0.1)) <
        multiplier.mean_cycles(uniform_factors(bits)) - 0.5);

  const std::vector<std::int64_t> factors{0, 0x55, 1, -1};
  CHECK(multiplier.mean_cycles(factors) == serial_booth_cycles(bits) + (0 + 4 + 1 + 1) / 4.0);
  CHECK(multiplier.mean_cycles(factors, 2) == serial_booth_cycles(bits) + (4 + 1) / 2.0);
  CHECK(nearest_factors(8, std::vector{-1.0F, 1.0F, 0.26F, -0.004F}) ==
        std::vector<std::int64_t>{-128, 127, 33, -1});
}

TEST_CASE("two speeds shorten the period for little area") {
  const Cost serial = Multiplier{MultiplierKind::kSerial, 16}.cost({}),
             two_speed = Multiplier{MultiplierKind::kTwoSpeed, 16}.cost({});
  CHECK(two_speed.path_ns < serial.path_ns);
  CHECK(two_speed.luts < 1.5 * serial.luts);
  CHECK(two_speed.dsps == 0);
}

}  // namespace
}  // namespace hydrate::test
