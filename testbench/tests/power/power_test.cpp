#include "model/power/power.hpp"

#include <catch2/catch.hpp>
#include <sstream>

#include "model/base/configs.hpp"
#include "model/base/files.hpp"
#include "model/power/energy.hpp"
#include "model/power/resources.hpp"

using namespace hydrate;
using Catch::Contains;

namespace {

// Each coefficient differs, so that using the wrong one shows.
Technology round_numbers() {
  return {.logic = {.shift_add_pj = 2,
                    .fp32_mac_pj = 30,
                    .multiply_pj = 5,
                    .fp32_multiply_pj = 20,
                    .byte_op_pj = 3,
                    .bit_op_pj = 0.5,
                    .flip_flop_clock_pj = 0.01},
          .memory = {8, 16, 512},  // 1, 2 and 64 pJ a byte
          .transfer = {.bus_byte_pj = 7, .dram_byte_pj = 100},
          .idle = {.device_w = 1, .lut_nw = 1000, .memory_mib_mw = 100, .processor_w = 2}};
}

// Ten frames, 10 ms apart at 200 MHz, each with 2 mJ of logic and a million bytes from DRAM.
Measurement ten_frames() {
  return {.frames = 10,
          .frame_period = 2'000'000,
          .shortest_period = 2'000'000,
          .tasks = {{"conv", Design::kNnpeEngine, {.read_beats = 156'250, .lane_ops = 10'000'000'000}}}};
}

Technology open_text(const std::string& text) {
  const ScratchFolder folder;
  write_file(folder / "mine.toml", text);
  return open_technology(folder / "mine.toml");
}

}  // namespace

TEST_CASE("access energy follows the memory's size") {
  const Technology technology = round_numbers();
  CHECK(access_pj_per_byte(technology, 0) == Approx(1));
  CHECK(access_pj_per_byte(technology, 16 << 10) == Approx(1.41421));
  CHECK(access_pj_per_byte(technology, 32 << 10) == Approx(2));
  CHECK(access_pj_per_byte(technology, 1 << 20) == Approx(64));
  CHECK(access_pj_per_byte(technology, 2 << 20) == Approx(128));
}

TEST_CASE("energy is each counter times its coefficient") {
  const Activity activity{.read_beats = 3,
                          .write_beats = 2,
                          .lane_ops = 1000,
                          .byte_ops = 10,
                          .bit_ops = 8,
                          .multiplies = 100,
                          .data_read_bytes = 50,
                          .data_write_bytes = 30,
                          .table_read_bytes = 70};
  const auto energy_with = [&](const char* lane_type) {
    const Design design = open_design("small", {"nnpe.buffer_kib=32", lane_type});
    return switching_energy(design, round_numbers(), Design::kNnpeEngine, activity);
  };
  const Energy shift = energy_with("lane.type=shift");
  CHECK(shift.logic_mj * 1e9 == Approx(2000 + 500 + 30 + 4));
  CHECK(shift.memory_mj * 1e9 == Approx((50 + 30 + 5 * 16) * 2 + 70));
  CHECK(shift.bus_mj * 1e9 == Approx(80 * 7));
  CHECK(shift.dram_mj * 1e9 == Approx(80 * 100));
  CHECK(energy_with("lane.type=fp32").logic_mj * 1e9 == Approx(30000 + 2000 + 4 * 30 + 4));
}

TEST_CASE("zu19eg's resources equal the stated rule") {
  const Resources resources = estimate_resources(open_design("zu19eg"));
  CHECK(resources.luts == 2208 * 43 + 27 * 660 + 64 * 16 + 144 * 4 + 6 * 3024);
  CHECK(resources.flip_flops == 2208 * 23 + 27 * 64 + 64 * 16 + 144 * 4 + 6 * 3024);
  CHECK(resources.dsps == 0);
  const int pre = 150'528, nnpe = 3 * 802'816 + 8 * 8704, lstm = 65'536 + 16'384 + 2 * 5120;
  const int hd = 896 * 512 + 8192, post = 512;
  CHECK(resources.memory_bytes == pre + nnpe + lstm + hd + post);
  CHECK(resources.ram_blocks == 37 + (588 + 24) + (16 + 4 + 4) + (112 + 2) + 1);
  CHECK(memories_of(open_design("asic"), Design::lstm_engine(0)).tables.bytes == 6 << 20);
}

TEST_CASE("a design that does not fit says what is short") {
  const auto short_of = [](const char* name, const char* technology) {
    return shortages(estimate_resources(open_design(name)), open_technology(technology));
  };
  CHECK(short_of("zu19eg", "zu19eg").empty());
  CHECK(short_of("zu15eg", "zu15eg").empty());
  CHECK(short_of("asic-fp32", "7nm").empty());
  CHECK(short_of("zu19eg-fp32", "zu19eg").at(0) == "11175 DSPs (the part has 1968)");
  CHECK_THAT(short_of("asic", "zu19eg").at(0), Contains("RAM blocks (the part has 2008)"));
}

TEST_CASE("power is energy over time plus clock and static") {
  const Design design = open_design("zu19eg", {"nnpe.buffer_kib=32"});
  const Resources resources = estimate_resources(design);
  const Power power = mean_power(design, round_numbers(), ten_frames());
  const double clock_w = resources.flip_flops * 0.01e-12 * 200e6;
  const double static_w = 1 + resources.luts * 1e-6 + 0.1 * resources.memory_bytes / 1'048'576.0;
  const double switching_w = 0.2 + 0.0002 + 0.0007 + clock_w;
  CHECK(power.accelerator_w() == Approx(switching_w + static_w));
  CHECK(power.accelerator_w(2) == Approx(2 * switching_w + static_w));
  CHECK(power.system_w() == Approx(switching_w + static_w + 0.01 + 2));
  CHECK(power.energy_per_frame_mj() == Approx((switching_w + static_w + 0.01) * 10));
}

TEST_CASE("switching power follows the rate of processed frames") {
  Measurement run = ten_frames();
  const auto logic_w = [&] { return mean_power(open_design("zu19eg"), round_numbers(), run).logic_w; };
  run.frame_period = 4'000'000;
  CHECK(logic_w() == Approx(0.1));
  run.frame_period = 1'000'000;  // too fast, although no frame was dropped yet
  CHECK(logic_w() == Approx(0.2));
  run.dropped_frames = 30;
  CHECK(logic_w() == Approx(0.1));
}

TEST_CASE("every shipped coefficient has a mark") {
  const auto names = shipped_configs("technologies");
  REQUIRE(names.size() >= 4);
  for (const auto& name : names) {
    CHECK(open_technology(name).device.has_value() == name.starts_with("zu"));
    std::istringstream lines(read_file(find_config("technologies", name)));
    for (std::string line; std::getline(lines, line);) {
      if (line.empty() || line[0] == '#' || line[0] == '[') continue;
      CHECK_THAT(line, Catch::Matches("(version|extends) .*|.* # ([PSD]: .+|assumed.*)"));
    }
  }
}

TEST_CASE("a technology file may extend another") {
  const Technology technology = open_text("version = 1\nextends = 'zu15eg'\nlogic.shift_add_pj = 9\n");
  CHECK(technology.logic.shift_add_pj == 9);
  CHECK(technology.logic.fp32_mac_pj == 82.6);
  CHECK(technology.idle.device_w == 0.76);
}

TEST_CASE("a bad technology file gets its place and cause") {
  const std::string top = "version = 1\nextends = '7nm'\n";
  CHECK_THROWS_WITH(open_text(top + "logic.bit_op_pj = -1"),
                    Contains("mine.toml:3: logic.bit_op_pj must be"));
  CHECK_THROWS_WITH(open_text(top + "logic.bit_op_pj = 2e-15"), Contains("not 2e-15"));
  CHECK_THROWS_WITH(open_text(top + "logic.bit_op_fj = 2"), Contains("the nearest is 'logic.bit_op_pj'"));
  CHECK_THROWS_WITH(open_text(top + "device.luts = 5"), Contains("device.flip_flops is missing"));
  CHECK_THROWS_WITH(open_text("version = 1"), Contains("mine.toml: spread is missing"));
}
