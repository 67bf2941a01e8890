#include <catch2/catch.hpp>
#include <cmath>

#include "model/timing/burst_splitter.hpp"
#include "model/timing/dram.hpp"
#include "model/timing/interconnect.hpp"
#include "model/timing/memory.hpp"

namespace hydrate {
namespace {

TEST_CASE("DRAM streams at about three quarters of its peak") {
  const Design design = open_design("asic", {"clock_mhz=1000"});  // whose bus is faster than DRAM
  DramTiming dram(design);
  constexpr int kBursts = 2000;
  Cycle last = 0;
  for (int burst = 0; burst < kBursts; ++burst) last = dram.answer(false, Address{4096} * burst, 64, burst);
  const double gigabytes_per_second = 4096.0 * kBursts / static_cast<double>(last);
  CHECK(gigabytes_per_second / 19.2 == Approx(0.75).margin(0.02));
}

TEST_CASE("a read pays for a closed row and for a refresh") {
  DramTiming dram(open_design(
      "asic", {"clock_mhz=1000", "dram.efficiency=1", "dram.transfer_rate_mts=8000"}));  // a beat a cycle
  CHECK(dram.answer(false, 0, 1, 1000) == 1000 + 28 + 150 + 1);
  CHECK(dram.answer(false, 64, 1, 2000) == 2000 + 150 + 1);
  CHECK(dram.answer(false, 16 * 8192, 1, 3000) == 3000 + 28 + 150 + 1);  // the same bank
  CHECK(dram.answer(false, 16 * 8192, 1, 7799) == 7799 + 150 + 1);
  CHECK(dram.answer(false, 16 * 8192, 1, 7801) == 7800 + 350 + 28 + 150 + 1);
}

TEST_CASE("DRAM rounds up to whole cycles exactly, late in the longest run too") {
  const int mhz = GENERATE(1, 244, 333, 1000, 4883, 5000);
  const std::int64_t cycle_ps = std::llround(1e6 / mhz);
  // A beat moves in 1 ns, and its latency ends on a clock edge or a picosecond behind it.
  const int late = GENERATE(0, 1);
  Design design = open_design("zu19eg", {"dram.efficiency=1", "dram.transfer_rate_mts=8000",
                                         "dram.row_miss_ns=0", "dram.refresh_ns=0"});
  design.clock_mhz = mhz;
  design.dram.latency_ns = static_cast<double>(9 * cycle_ps - 1000 + late) / 1e3;
  DramTiming dram(design);
  const Cycle last = (std::int64_t{1} << 62) / cycle_ps;
  for (const Cycle accepted : {Cycle{0}, Cycle{1000}, last / 3, last}) {
    CAPTURE(mhz, accepted);
    CHECK(dram.answer(false, 0, 1, accepted) == accepted + 9 + late);
  }
  CHECK_THROWS(dram.answer(false, 0, 1, last + 1));
}

TEST_CASE("refreshes that a long transfer has put off are all made up for") {
  DramTiming dram(open_design(
      "zu19eg",
      {"clock_mhz=1000", "dram.efficiency=1", "dram.transfer_rate_mts=10", "dram.row_miss_ns=0",
       "dram.latency_ns=0", "dram.refresh_interval_ns=1000", "dram.refresh_ns=250"}));  // 800 ns a beat
  CHECK(dram.answer(false, 0, 10, 0) == 8000);
  // Eight are due by then, and two more fall due meanwhile.
  CHECK(dram.answer(false, 640, 1, 1) == 8000 + 10 * 250 + 800);
}

TEST_CASE("a run that starts and ends mid-beat is cut at multiples of the burst size") {
  BurstSplitter splitter(open_design("zu19eg", {"bus.burst_bytes=256"}));
  std::vector<std::array<std::int64_t, 3>> bursts;
  splitter.begin(true, 190, 324, nullptr);
  for (bool more = true; more; more = splitter.advance())
    bursts.push_back({splitter.burst.address, splitter.burst.bytes, splitter.burst.beats});
  CHECK(bursts == std::vector<std::array<std::int64_t, 3>>{{190, 66, 2}, {256, 256, 4}, {512, 2, 1}});
}

TEST_CASE("the interconnect grants by priority and limits outstanding reads") {
  Observers nobody;
  Interconnect bus(open_design("zu19eg"), nobody);
  std::array<Burst, 6> bursts{};
  for (int master = 0; master < 6; ++master) bus.request(master, bursts[master], master == 5 ? 11 : 10);
  std::vector<std::pair<int, Cycle>> grants;
  const auto arbitrate = [&](Cycle now) {
    bus.arbitrate(
        now, [](int /*master*/, Cycle accepted) { return DramAnswer{accepted + 50}; },
        [&](int master, const Grant& grant) { grants.emplace_back(master, grant.granted); });
  };
  for (Cycle now = 0; now < 200; ++now) arbitrate(now);
  CHECK(grants == std::vector<std::pair<int, Cycle>>{{1, 10}, {0, 11}, {5, 62}, {4, 63}, {3, 114}, {2, 115}});
}

TEST_CASE("memory vouches for a held copy only until its page is written") {
  Memory memory(3 * 4096);
  Bytes bytes(64, 9);
  memory.write(4096, bytes);
  HeldCopy copy;
  memory.read(4096, bytes, copy);
  CHECK_FALSE(copy.unchanged);
  copy.held = copy.current;
  memory.write(0, Bytes(4096, 1));
  memory.read(4096, bytes, copy);
  CHECK(copy.unchanged);
  memory.write(4095, Bytes(2, 5));
  memory.read(4096, bytes, copy);
  CHECK_FALSE(copy.unchanged);
  CHECK(bytes[0] == 5);
}

}  // namespace
}  // namespace hydrate
