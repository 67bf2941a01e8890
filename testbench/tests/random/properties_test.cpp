// What must hold on any design, checked on the plain timing system.
#include <catch2/catch.hpp>

#include "model/control/timing_system.hpp"
#include "testbench/random/random_case.hpp"
#include "testbench/random/random_graph.hpp"

namespace hydrate {
namespace {

// Each has other hardware.
constexpr std::uint32_t kCases = 300;
std::uint32_t any_seed() { return 33 * GENERATE(range(0U, kCases)); }

// Works out when each engine is idle from events at its ports, and never from its counters.
class IdleClock : public Observer {
 public:
  struct Engine {
    std::uint32_t entries = 0;
    std::uint32_t head = 0;
    std::uint32_t tail = 0;
    Cycle idle_from = 0;
    Cycle idle = 0;
    Retirement last;
  };

  explicit IdleClock(int count) : engines(count) {}

  void on_register(const RegisterAccess& access) override {
    constexpr Cycle kWriteCycles = 2;
    Engine& engine = engines[access.engine];
    if (access.write && access.offset == Register::kRingEntries) engine.entries = access.value;
    if (!access.write || access.offset != Register::kRingTail || access.value == engine.tail) return;
    REQUIRE(engine.head == engine.tail);  // the drivers ring only an engine that has finished
    engine.tail = access.value;
    engine.idle += access.cycle + kWriteCycles - engine.idle_from;
  }

  // The pre-processor also idles from when it is armed until its frame. Its descriptor takes a cycle to come
  // back and one to decode, the empty loads take four, and the start one; it is armed in the next.
  void on_burst(const BurstRecord& burst) override {
    constexpr Cycle kArmingCycles = 8;
    if (burst.engine == Design::kPreEngine && !burst.write) armed_ = burst.last_beat + kArmingCycles;
  }
  void on_frame(ByteView /*rgb*/, Cycle first_pixel) override { frames_.push_back(first_pixel); }

  void on_retirement(const Retirement& retirement) override {
    Engine& engine = engines[retirement.engine];
    if (retirement.engine == Design::kPreEngine)
      engine.idle += *std::ranges::lower_bound(frames_, armed_) - armed_;
    for (const Counter& counter : kCounters) {
      INFO(counter.name);
      CHECK(retirement.counters.*counter.member >= engine.last.counters.*counter.member);
    }
    engine.head = (engine.head + 1) % engine.entries;
    engine.idle_from = retirement.cycle;
    engine.last = retirement;
    INFO("engine " << retirement.engine);
    CHECK(retirement.counters.busy_cycles + retirement.counters.stall_cycles() + engine.idle ==
          retirement.cycle);
  }

  std::vector<Engine> engines;

 private:
  Cycle armed_ = 0;
  std::vector<Cycle> frames_;
};

TEST_CASE("at every retirement no stall is negative, and busy, stalled and idle cycles sum to the total") {
  const std::uint32_t seed = any_seed();
  CAPTURE(seed);
  const auto [design, network, training_frames] = random_outline(seed);
  const Program program = compile(network, design, false);
  // From frames without a gap, most of which are dropped, to a pipeline that waits for them.
  const Cycle pixels = Cycle{design.camera.width} * design.camera.height;
  const Cycle period = pixels << (seed % 8);
  Camera camera(design, nullptr, 6 + 100'000 / period, period);
  IdleClock clock(design.engines());
  Observers observers;
  observers.add(clock);
  run_timing({design, program, false, std::min(training_frames, 1)}, camera, observers);
  for (const IdleClock::Engine& engine : clock.engines) CHECK(engine.last.counters.busy_cycles > 0);
}

TEST_CASE("a larger buffer never raises the cost that the compiler minimises") {
  int falls = 0;
  for (std::uint32_t index = 0; index < kCases; ++index) {
    const std::uint32_t seed = 33 * index;
    auto [design, network, training_frames] = random_outline(seed);
    Cycle before = compile(network, design, false).estimated_cycles;
    for (int step = 0; step < 12 && design.nnpe.buffer_kib < 16384; ++step) {
      ++design.nnpe.buffer_kib;
      const Cycle cost = compile(network, design, false).estimated_cycles;
      CAPTURE(seed, design.nnpe.buffer_kib);
      CHECK(cost <= before);
      if (cost < before) ++falls;
      before = cost;
    }
  }
  CHECK(falls > 50);  // or the networks would be too small to show anything
}

}  // namespace
TEST_CASE("the search for the highest frame rate ends where latency only jitters") {
  const RandomCase drawn = random_case(626);
  const Program program = compile(drawn.network, drawn.design, false);
  const Cycle period = find_pace(drawn.design, program, true).shortest_period;
  const auto dropped_at = [&](Cycle camera_period) {
    Camera camera(drawn.design, nullptr, 300, camera_period);
    Observers none;
    return run_timing({drawn.design, program, false, 1}, camera, none).dropped_frames;
  };
  CHECK(dropped_at(period) == 0);
  CHECK(dropped_at(period * 9 / 10) > 0);
}

}  // namespace hydrate
