#include "model/power/fitting.hpp"

#include <catch2/catch.hpp>

using namespace hydrate;
using Catch::Contains;

namespace {

// Empty where the design has enough of it.
std::string reason(const Design& design, const Technology& technology, const std::string& what,
                   double frame_bytes = 0) {
  for (const Shortage& shortage :
       shortages(design, estimate_resources(design, technology), technology, frame_bytes)) {
    if (shortage.what == what) return shortage.reason;
  }
  return "";
}

}  // namespace

TEST_CASE("a design fits up to the ceiling and no further") {
  const Design design = open_design("zu19eg");
  Technology part = open_technology("zu19eg");
  const Cost needed = estimate_resources(design, part).total.cost;
  part.device->luts = static_cast<int>(needed.luts / 0.8) + 1;
  CHECK(reason(design, part, "luts").empty());
  part.device->luts -= 2;
  CHECK_THAT(reason(design, part, "luts"), Contains("in nnpe") && Contains("80%") && Contains("nnpe.units"));
  part.device->ultra_rams = static_cast<int>(needed.ultra_rams);
  CHECK_THAT(reason(design, part, "ultra_rams"), Contains("90%"));
}

TEST_CASE("a design that does not fit names the key that helps") {
  CHECK_THAT(reason(open_design("zu19eg"), open_technology("zu3eg"), "ultra_rams"),
             Contains("has none") && Contains("nnpe.ultra_buffers = 0"));
  const Design lstm_only = open_design("small", {"lstm.ultra_weights=true", "lstm.resident_rows=2000,0"});
  CHECK_THAT(reason(lstm_only, open_technology("zu3eg"), "ultra_rams"),
             Contains("lstm.ultra_weights = false") && !Contains("nnpe.ultra_buffers"));
  const Technology part = open_technology("zu19eg");
  CHECK_THAT(reason(open_design("zu19eg-fp32"), part, "dsps"), Contains("of 1968"));
  CHECK_THAT(reason(open_design("asic"), part, "block_rams"), Contains("lstm.resident_rows"));
  CHECK_THAT(reason(open_design("small", {"clock_mhz=2000"}), part, "clock_mhz"),
             Contains("lower clock_mhz"));
  CHECK(reason(open_design("small", {"clock_mhz=20"}), part, "clock_mhz").empty());
}

TEST_CASE("memory must keep up with the camera and be one that the part takes") {
  const Technology part = open_technology("zu19eg");
  const Design design = open_design("zu19eg", {"camera.fps=100"});  // its bus moves 12.8 GB/s
  CHECK(reason(design, part, "frames_gb_s", 127e6).empty());
  CHECK_THAT(reason(design, part, "frames_gb_s", 129e6), Contains("12.9 GB/s") && Contains("bus.width_bits"));
  CHECK(reason(design, part, "dram_gb_s").empty());
  CHECK_THAT(reason(open_design("zu19eg", {"dram.width_bits=128"}), part, "dram_gb_s"),
             Contains("38.4") && Contains("19.2"));
}

TEST_CASE("a clock of 0 follows the slowest path or memory with the margin") {
  Technology process = open_technology("asap7");
  process.coefficients["sram.read_8kib_ns"].value = process.coefficients["sram.read_1mib_ns"].value = 30;
  process.coefficients["clock.margin"].value = 0.2;
  const Resources resources = estimate_resources(open_design("asic"), process);
  CHECK(resources.highest_clock_mhz == Approx(1e3 / 36));
  CHECK_THAT(resources.slowest, Contains("SRAM"));
  CHECK(with_clock(open_design("asic"), process).clock_mhz == 27);
  CHECK(with_clock(open_design("asic", {"clock_mhz=333"}), process).clock_mhz == 333);

  process.coefficients["scale.path"].value = 100;
  const Resources slow = estimate_resources(open_design("asic"), process);
  CHECK(slow.highest_clock_mhz == Approx(1e3 / 1.2 / (100 * process.cost.of(open_design("asic")).path_ns)));
}

TEST_CASE("the shipped FPGA designs fit their parts at their clocks, but for fp32") {
  for (const char* name : {"zu19eg", "zu15eg", "zu19eg-int8", "zu19eg-fp32"}) {
    CAPTURE(name);
    const Design design = open_design(name);
    const Technology part = open_technology(design.technology);
    CHECK(shortages(design, estimate_resources(design, part), part, 0).empty() ==
          (design.lane.type != LaneType::kFp32));
  }
}
