// Each case elaborates SystemC, so each must run in a process of its own, as CTest has it.
#include <catch2/catch.hpp>
#include <set>

#include "app/simulation.hpp"
#include "model/catalogue/catalogue.hpp"
#include "model/design/buffer_shape.hpp"
#include "testbench/tests/support.hpp"

namespace hydrate {
namespace {

RunResult run_small(const RunRequest& request, const std::vector<std::string>& settings = {}) {
  const Design design = open_design("small", settings);
  return simulate(design, open_network({"small", design.hd.dimensions}), request);
}

void agreed(const RunResult& result) {
  const Verdict verdict = result.verdict.value_or(Verdict{});
  INFO(Catch::Detail::stringify(verdict.first_mismatches));
  CHECK(verdict.mismatches == 0);
  CHECK(verdict.rtl_cycles == result.measurement.cycles);
  for (const char* kind :
       {"values", "reference_values", "bursts", "interrupts", "counters", "register_accesses"}) {
    CHECK(verdict.compared.at(kind) > 0);
  }
}

std::set<std::uint32_t> winners(const Measurement& measurement) {
  std::set<std::uint32_t> classes;
  for (const FrameResult& result : measurement.results)
    classes.insert(result.ranking.value_or(Ranking{}).best);
  return classes;
}

std::string first_mismatch(const Faults& faults) {
  const Verdict verdict =
      run_small({.simulator = Simulator::kCosim, .frames = 2, .faults = faults}).verdict.value_or(Verdict{});
  REQUIRE(verdict.mismatches > 0);
  return verdict.first_mismatches.front();
}

TEST_CASE("the small design equals its RTL and several classes win") {
  const RunResult result = run_small({.simulator = Simulator::kCosim, .frames = 13});
  agreed(result);
  CHECK(winners(result.measurement).size() >= 3);
}

TEST_CASE("a plain b_transport memory gives the reference's values") {
  agreed(run_small({.simulator = Simulator::kCosim, .frames = 6, .plain_memory = true}));
}

TEST_CASE("resident weights and three units on a slow DRAM equal their RTL", "[full]") {
  agreed(run_small({.simulator = Simulator::kCosim, .frames = 3},
                   {"lstm.resident_rows=[700,400]", "nnpe.units=3", "lane.tree_fan_in=2",
                    "bus.width_bits=512", "dram.transfer_rate_mts=200"}));
}

TEST_CASE("a vector as wide as the ring of banks gives one up on the first layer, on both sides") {
  const std::vector<std::string> settings{"bus.width_bits=64"};
  REQUIRE(BufferShape(open_design("small", settings)).step_lanes(true) == 8);
  agreed(run_small({.simulator = Simulator::kCosim, .frames = 2}, settings));
}

TEST_CASE("int8 lanes equal their RTL") {
  agreed(run_small({.simulator = Simulator::kCosim, .frames = 3}, {"lane.type=int8"}));
}

TEST_CASE("three int8 units, of which two share their multipliers, equal their RTL") {
  agreed(run_small({.simulator = Simulator::kCosim, .frames = 3},
                   {"lane.type=int8", "lane.units_per_multiplier=2", "nnpe.units=3"}));
}

// The stem's three kernel rows share a vector, some layers' weights are resident, and blocks end unevenly.
const std::vector<std::string> kReusing{
    "lane.type=offset",          "nnpe.lanes=128",        "nnpe.units=3",     "nnpe.held_pixels=5",
    "nnpe.packed_rows=3",        "nnpe.resident_rows=40", "nnpe.tile_rows=4", "lstm.keep_projections=true",
    "lstm.resident_rows=[400,0]"};

TEST_CASE("held weights, packed rows, resident weights and kept projections equal their RTL") {
  const RunResult result = run_small({.simulator = Simulator::kCosim, .frames = 13}, kReusing);
  agreed(result);
  const Activity& stem = result.measurement.tasks.at(1).activity;
  CHECK(stem.lane_ops > 2 * 21 * 3 * stem.busy_cycles);  // more than two rows of 21 bytes on 3 units
}

TEST_CASE("kept projections outlive a reset") {
  const RunResult result =
      run_small({.simulator = Simulator::kCosim, .frames = 13, .faults = {.fail_burst = 3000}}, kReusing);
  agreed(result);
  CHECK(result.measurement.faults.size() == 1);
}

TEST_CASE("a projection replays alone") {
  const RunResult result = run_small(
      {.simulator = Simulator::kCosim, .only_layer = "lstm0 projection", .only_frame = 2}, kReusing);
  CHECK(result.verdict.value_or(Verdict{}).passed());
}

TEST_CASE("fp32 lanes equal their RTL") {
  agreed(run_small({.simulator = Simulator::kCosim, .frames = 3}, {"lane.type=fp32", "nnpe.buffer_kib=8"}));
}

TEST_CASE("a camera that is too fast drops the same frames on both sides") {
  const RunResult result = run_small({.simulator = Simulator::kCosim, .frames = 20}, {"camera.fps=20000"});
  agreed(result);
  CHECK(result.measurement.dropped_frames > 5);
  CHECK(result.measurement.frames + result.measurement.dropped_frames == 20);
}

// Two frames of four steps give eight votes, so some dimensions tie.
TEST_CASE("an exemplar trained in situ is the same on both sides and wins on its own scene") {
  const RunResult result = run_small({.simulator = Simulator::kCosim, .frames = 3, .training_frames = 2});
  agreed(result);
  CHECK(result.measurement.trained_exemplar.size() == 256 / 8);
  CHECK(winners(result.measurement) == std::set<std::uint32_t>{6});
}

TEST_CASE("a serial encoder, with a second one for training, equals its RTL") {
  const RunResult result =
      run_small({.simulator = Simulator::kCosim, .rtl_blocks = {"hd"}, .frames = 3, .training_frames = 2},
                {"hd.encoder_bits=1", "hd.shared_encoder=false"});
  agreed(result);
  CHECK(winners(result.measurement) == std::set<std::uint32_t>{6});
}

TEST_CASE("one changed weight in the RTL's memory is reported in its layer") {
  CHECK_THAT(
      first_mismatch({.change_weight_of = "layer1.1.conv2"}),
      Catch::Matches("frame 0, nnpe, layer1.1.conv2, pixel .*, channel 0: model \\d+, RTL \\d+ \\(cycle .*"));
}

TEST_CASE("one burst that is a cycle late is reported") {
  CHECK_THAT(first_mismatch({.delay_burst = 300}), Catch::Contains("burst: model"));
}

TEST_CASE("the plain timing system equals the SystemC one") {
  const Design design = open_design("zu19eg");
  const Network network = open_network({"paper", design.hd.dimensions, false});
  const Measurement plain =
      simulate(design, network, {.simulator = Simulator::kTiming, .frames = 4}).measurement;
  const Measurement systemc = simulate(design, network, {.with_values = false, .frames = 4}).measurement;
  CHECK(plain.cycles == systemc.cycles);
  for (std::size_t task = 0; task < plain.tasks.size(); ++task) {
    CHECK(plain.tasks[task].activity == systemc.tasks.at(task).activity);
  }
  for (int frame = 0; frame < 4; ++frame)
    CHECK(plain.results.at(frame).latency == systemc.results.at(frame).latency);
}

TEST_CASE("a full-size frame equals its RTL", "[full]") {
  agreed(simulate(open_design("zu19eg"), open_network({}), {.simulator = Simulator::kCosim, .frames = 1}));
}

TEST_CASE("an exemplar trained on a real clip wins on the rest of it") {
  const auto clip = test::outside_data("clips/v_PushUps_g01_c01.avi");
  if (!clip) return;
  const RunResult result =
      simulate(open_design("zu19eg"), open_network({}), {.video = clip, .frames = 30, .training_frames = 10});
  CHECK(winners(result.measurement) == std::set<std::uint32_t>{101});
}

}  // namespace
}  // namespace hydrate
