#include <catch2/catch.hpp>

#include "app/report/baselines.hpp"
#include "app/report/bottleneck.hpp"
#include "app/report/paper_claims.hpp"

using namespace hydrate;
using Catch::Contains;

namespace {

Entry small_entry(const std::vector<std::string>& settings, std::int64_t frames = 12) {
  const Design design = open_design("small", settings);
  return measure_entry(design, open_network({"small", design.hd.dimensions, false}), frames);
}

}  // namespace

TEST_CASE("a baseline matches by its hardware and not its name") {
  const Design baseline = with_lanes(open_design("zu19eg", {"name=other"}), LaneType::kFp32, true);
  CHECK(same_hardware(with_lanes(baseline, LaneType::kInt8, true), open_design("zu19eg-int8")));
  CHECK(same_hardware(baseline, open_design("zu19eg-fp32")));
  CHECK_FALSE(same_hardware(baseline, open_design("zu19eg")));
  CHECK_FALSE(same_hardware(baseline, open_design("zu19eg-fp32", {"lstm.lanes=128,16"})));
}

TEST_CASE("the search finds designs that one more unit would overfill") {
  const Technology part = open_technology("zu19eg");
  auto designs = largest_fitting_designs(open_design("zu19eg-fp32"), part);
  REQUIRE(designs.size() > 5);
  for (Design& design : designs) {
    CHECK(size_shortages(design, estimate_resources(design, part), part).empty());
    if (++design.nnpe.units > 64) continue;
    CHECK_FALSE(size_shortages(design, estimate_resources(design, part), part).empty());
  }
}

TEST_CASE("a claim's verdict ignores its range") {
  const auto verdict = [](const Claim& claim) { return std::string(claim.verdict()); };
  CHECK(verdict({.paper = 10, .model = {8.1}}) == "reproduced");
  CHECK(verdict({.paper = 10, .model = {7.9, 1, 100}}) == "not reproduced");
  CHECK(verdict({.paper = 10, .model = {12.6, 1, 100}}) == "not reproduced");
  CHECK(verdict({.paper = 10, .model = {9.9, 1, 100}, .paper_is_least = true}) == "not reproduced");
  CHECK(verdict({.paper = 10, .model = {50}, .paper_is_least = true}) == "reproduced");
  CHECK(verdict({.paper = 10, .model = {10}, .assumed = true}) == "assumed");
}

TEST_CASE("an fp32 baseline drops what fp32 lanes cannot do") {
  const Design offset =
      open_design("zu19eg", {"lane.type=offset", "nnpe.held_pixels=4", "nnpe.packed_rows=2"});
  CHECK(same_hardware(with_lanes(offset, LaneType::kFp32, true), open_design("zu19eg-fp32")));
  CHECK(with_lanes(offset, LaneType::kInt8, true).nnpe.held_pixels == 4);
}

TEST_CASE("the bottleneck is whatever was made too slow") {
  using Case = std::tuple<std::vector<std::string>, std::string, std::string>;
  const auto [settings, engine, cause] = GENERATE(
      Case{{"nnpe.units=1", "nnpe.lanes=8", "nnpe.pool_lanes=4", "nnpe.buffer_kib=8",
            "nnpe.parameter_rows=64"},
           "nnpe",
           "lanes"},
      Case{{"nnpe.units=1", "nnpe.lanes=256", "nnpe.buffer_kib=8"}, "nnpe", "unfilled vectors"},
      Case{{"hd.dimensions=8192"}, "hd", "datapath"},
      Case{{"dram.latency_ns=5000", "nnpe.buffer_kib=8"}, "lstm0", "parameter stalls"},
      Case{{"dram.transfer_rate_mts=100", "dram.width_bits=8"}, "nnpe", "DRAM"},
      Case{{"camera.width=1000", "camera.height=1000"}, "pre", "camera"},
      Case{{"camera.fps=30"}, "nnpe", "camera"}, Case{{"cpu.interrupt_ns=100000"}, "nnpe", "software"});
  const Bottleneck found = find_bottleneck(small_entry(settings));
  INFO(found.sentence);
  CHECK(found.engine == engine);
  CHECK(found.cause == cause);
}

TEST_CASE("a camera that is too fast is named in the bottleneck") {
  const Entry entry = small_entry({"camera.fps=100000"}, 3000);
  CHECK_THAT(find_bottleneck(entry).sentence, Contains("too few for the camera's 100000"));
  CHECK_FALSE(entry.trace.slices.empty());
}

TEST_CASE("a frame's trace holds that frame's work, in the pipeline's order") {
  const Entry entry = small_entry({}, GENERATE(1, 100));
  const Design& design = entry.summary.design;
  const FrameTrace& trace = entry.trace;
  std::map<int, std::vector<TraceSlice>> own;
  for (const TraceSlice& slice : trace.slices) {
    if (slice.frame == trace.frame) own[slice.engine].push_back(slice);
  }
  for (int engine = Design::kNnpeEngine; engine < design.engines(); ++engine) {
    Cycle busy = 0, free = trace.first_pixel;
    for (const TraceSlice& slice : own.at(engine)) {
      busy += slice.end - slice.begin - slice.stalled;
      CHECK(slice.begin >= std::exchange(free, slice.end));
    }
    CHECK(busy == entry.summary.engines[engine].busy_cycles);
    CHECK(own.at(engine).back().begin >= own.at(engine - 1).back().end);
  }
  CHECK(own.at(Design::lstm_engine(0)).front().end < own.at(Design::kNnpeEngine).back().end);
  CHECK(own.at(FrameTrace::kCamera).at(0).begin == trace.first_pixel);
  CHECK(own.at(design.post_engine()).at(0).end == trace.result);
}
