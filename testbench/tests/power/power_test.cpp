#include <catch2/catch.hpp>
#include <cmath>

#include "model/power/logic_events.hpp"
#include "model/power/ranges.hpp"
#include "model/power/sram.hpp"

using namespace hydrate;

namespace {

// Each coefficient differs, so that using the wrong one shows.
Technology round_numbers(const char* name) {
  Technology technology = open_technology(name);
  for (const auto& [key, meaning] : logic_coefficients()) technology.coefficients[key] = {0};
  for (const auto& [key, coefficient] :
       Coefficients{{"logic.shift.lane_op_pj", {2, 2}}, {"logic.fp32.lane_op_pj", {30, 2}},
                    {"logic.bit_op_pj", {0.5}},         {"clock.flip_flop_pj", {0.01}},
                    {"clock.block_pj", {0.3}},          {"fabric.block_ram_pj", {4}},
                    {"fabric.ultra_ram_pj", {9}},       {"fabric.ram_enable_rate", {0.25}},
                    {"sram.read_8kib_pj", {8}},         {"sram.read_32kib_pj", {16}},
                    {"sram.read_1mib_pj", {512}},       {"sram.read_8kib_ns", {1}},
                    {"sram.read_1mib_ns", {128}},       {"sram.bit_um2", {2}},
                    {"sram.edge_rows", {10}},           {"estimate.cim_mac_pj", {0.6}},
                    {"estimate.cam_bit_pj", {0.001}},   {"transfer.bus_byte_pj", {7}},
                    {"transfer.dram_byte_pj", {100}},   {"idle.device_w", {1}},
                    {"idle.processor_w", {2}},          {"scale.lanes", {1, 1.5}}}) {
    technology.coefficients[key] = coefficient;
  }
  return technology;
}

double picojoules(const std::vector<Term>& terms, Drain drain) { return watts_of(terms, {drain}, 1) * 1e9; }

// Ten frames, 10 ms apart at 200 MHz.
Measurement ten_frames(const Activity& activity) {
  return {.frames = 10,
          .frame_period = 2'000'000,
          .shortest_period = 2'000'000,
          .tasks = {{"conv", Design::kNnpeEngine, activity}}};
}

Power power_of(const Design& design, const Technology& technology, const Measurement& run) {
  return mean_power(design, EnergyModel(design, technology), run);
}

}  // namespace

TEST_CASE("an SRAM costs by its size and width") {
  const Technology technology = round_numbers("asap7");
  const auto sram = [&](std::int64_t width_bits, std::int64_t kib) {
    return sram_of(technology, {.width_bits = width_bits, .words = kib * 8192 / width_bits});
  };
  CHECK(sram(64, 2).byte_pj == Approx(0.5));
  CHECK(sram(64, 16).byte_pj == Approx(std::sqrt(2)));
  CHECK(sram(16, 32).byte_pj == Approx(2));
  CHECK(sram(64, 2048).byte_pj == Approx(128));
  CHECK(sram(256, 32).byte_pj == Approx(1));  // four macros of 8 KiB
  CHECK(sram(64, 2).access_ns == Approx(1));
  CHECK(sram(128, 64).access_ns == Approx(4));
  CHECK(sram(128, 1).area_um2 == Approx((8192 + 128 * 10) * 2));
}

TEST_CASE("energy is each count times its coefficient") {
  const Design design = open_design("zu19eg");
  Technology technology = round_numbers("zu19eg");
  const Activity activity{.write_beats = 2, .lane_ops = 1000, .data_read_bytes = 800};
  const auto terms = EnergyModel(design, technology).working(Design::kNnpeEngine, activity, {});
  CHECK(picojoules(terms, Drain::kLanes) == Approx(2000));
  CHECK(picojoules(terms, Drain::kMemory) ==
        Approx((800 + 128) / 8.0 * 9 / 0.25));  // UltraRAM banks of 8 bytes
  CHECK(picojoules(terms, Drain::kBus) == Approx(128 * 7));
  CHECK(picojoules(terms, Drain::kDram) == Approx(128 * 100));

  technology.coefficients["scale.energy"].value = 0.5;
  const auto lower = EnergyModel(design, technology).working(Design::kNnpeEngine, activity, {});
  CHECK(watts_of(lower, kDynamic, 1) == Approx(watts_of(terms, kDynamic, 1) / 2));
  CHECK(picojoules(lower, Drain::kDram) == Approx(128 * 100));
}

TEST_CASE("an engine's clock runs only while it is awake and the bus's always") {
  const Design design = open_design("zu19eg");
  const Technology technology = round_numbers("zu19eg");
  const Resources resources = estimate_resources(design, technology);
  const Cost& nnpe = resources.engines.at(Design::kNnpeEngine).cost;
  const double nnpe_pj = nnpe.flip_flops * 0.01 + (nnpe.block_rams + nnpe.ultra_rams) * 0.3;
  const Power power =
      power_of(design, technology, ten_frames({.busy_cycles = 4'000'000, .load_stalls = 1'000'000}));
  CHECK(power.watts({Drain::kClock}) == Approx(nnpe_pj * 200e-6 / 4));
  CHECK(power.watts(kIdle) == Approx(1 + resources.bus.cost.flip_flops * 0.01 * 200e-6));
  CHECK(power.watts(kSystem) == Approx(power.watts(kDynamic) + power.watts(kIdle) + 2));
  CHECK(power_of(design, technology, ten_frames({})).watts(kDynamic) == 0);
}

TEST_CASE("dynamic power follows the rate of processed frames") {
  Measurement run = ten_frames({.lane_ops = 10'000'000'000});
  const auto lanes_w = [&] {
    return power_of(open_design("zu19eg"), round_numbers("zu19eg"), run).watts({Drain::kLanes});
  };
  run.frame_period = 4'000'000;
  CHECK(lanes_w() == Approx(0.1));
  run.frame_period = 1'000'000;  // too fast, although no frame was dropped yet
  CHECK(lanes_w() == Approx(0.2));
  run.dropped_frames = 30;
  CHECK(lanes_w() == Approx(0.1));
}

TEST_CASE("ranges add in quadrature and shared errors cancel in a ratio") {
  const Technology technology = round_numbers("zu19eg");
  const Measurement run = ten_frames({.lane_ops = 10'000'000'000});
  const Power shift = power_of(open_design("zu19eg"), technology, run);
  const Power fp32 = power_of(open_design("zu19eg-fp32"), technology, run);
  const PowerIn ours{shift, technology, LaneType::kShift};
  const auto factor = [](double one, double other) {
    return std::exp(std::hypot(std::log(one), std::log(other)));
  };

  const Ranged alone = ranged_watts(ours, {Drain::kLanes});
  CHECK(alone.least == Approx(0.2 / factor(2, 1.5)));
  CHECK(alone.most == Approx(0.2 * factor(2, 1.5)));
  const Ranged same = ranged_ratio(ours, ours, kSystem);
  CHECK(same.least == Approx(1));
  CHECK(same.most == Approx(1));
  const Ranged types = ranged_ratio({fp32, technology, LaneType::kFp32}, ours, {Drain::kLanes});
  CHECK(types.value == Approx(15));
  CHECK(types.most == Approx(15 * factor(1.5, 1.5)));

  Technology other = technology;
  other.coefficients["clock.flip_flop_pj"].value *= 2;
  CHECK(ranged_ratio({shift, other, LaneType::kShift}, ours, {Drain::kLanes}).most ==
        Approx(factor(factor(2, 1.5), factor(2, 1.5))));
}

TEST_CASE("an encoder of training's own costs its tables and its clock, but no more for a bit") {
  const Technology technology = round_numbers("zu19eg");
  const Design design = open_design("zu19eg"), unshared = open_design("zu19eg", {"hd.shared_encoder=false"});
  const EnergyModel one(design, technology), two(unshared, technology);
  const int hd = design.hd_engine();
  const Cost &small = one.resources().engines[hd].cost, &large = two.resources().engines[hd].cost;
  // 512 positions and 256 levels of 4096 bits, in blocks of 32 Kib.
  CHECK(large.block_rams - small.block_rams == (512 + 256) * 4096 / 32768.0);
  CHECK(large.luts > small.luts);

  const Activity step{.busy_cycles = 50, .bit_ops = 800, .table_read_bytes = 200};
  const auto energy = [&](const EnergyModel& model, Drain drain) {
    return picojoules(model.working(hd, step, {}), drain);
  };
  CHECK(energy(two, Drain::kClock) > energy(one, Drain::kClock));
  CHECK(energy(two, Drain::kMemory) == Approx(energy(one, Drain::kMemory)));
}

TEST_CASE("the estimates stand in for the lanes and for the decoder's search") {
  const Technology technology = round_numbers("asap7");
  const Design plain = open_design("asic");
  const Design design =
      open_design("asic", {"estimate.compute_in_memory=true", "estimate.associative_memory=true"});
  const EnergyModel model(design, technology), plain_model(plain, technology);

  const auto nnpe = model.working(Design::kNnpeEngine, {.lane_ops = 1000, .table_read_bytes = 500}, {});
  CHECK(nnpe.at(0).is_estimate());
  CHECK(picojoules(nnpe, Drain::kMemory) == 0);
  CHECK(picojoules(nnpe, Drain::kLanes) == Approx(1000 * 0.3));

  // 800 bits are encoded, and 1600 compared.
  const auto hd = model.working(design.hd_engine(), {.bit_ops = 2400, .table_read_bytes = 400}, {});
  const auto encoder = plain_model.working(design.hd_engine(), {.bit_ops = 800, .table_read_bytes = 200}, {});
  CHECK(picojoules(hd, Drain::kLogic) == Approx(400));
  CHECK(picojoules(hd, Drain::kMemory) == Approx(picojoules(encoder, Drain::kMemory) + 1.6));

  // An encoder of 2 bits reads 800 bytes for them.
  const Design serial = open_design("asic", {"hd.encoder_bits=2", "estimate.associative_memory=true"});
  const EnergyModel serial_model(serial, technology);
  CHECK(picojoules(serial_model.working(serial.hd_engine(), {.bit_ops = 2400, .table_read_bytes = 1000}, {}),
                   Drain::kLogic) == Approx(400));

  const Resources &with = model.resources(), &without = plain_model.resources();
  CHECK(with.highest_clock_mhz == without.highest_clock_mhz);
  CHECK(with.total.cost.area_um2 == Approx(without.total.cost.area_um2 - without.vector_units.area_um2));
  for (const int engine : {Design::kNnpeEngine, design.hd_engine()}) {
    CHECK(with.engines[engine].sram_um2 > without.engines[engine].sram_um2);
  }
  CHECK_THROWS_WITH(estimate_resources(design, open_technology("k26")), Catch::Contains("k26 is an FPGA"));
}
