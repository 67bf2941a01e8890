// The cost model, and its fit.
#include <catch2/catch.hpp>
#include <set>

#include "model/power/ram_mapping.hpp"
#include "model/power/technology.hpp"
#include "synthesis/fit_least_squares.hpp"
#include "synthesis/fit_parts.hpp"

namespace hydrate::test {
namespace {

// The top has all of the design's keys as parameters, and the model needs one of them.
template <typename Uses, typename UseOf>
std::map<std::pair<int, Part>, std::int64_t> census(const Uses& uses, UseOf use_of) {
  std::map<std::pair<int, Part>, std::int64_t> counts;
  for (const auto& each : uses) {
    const PartUse& use = std::invoke(use_of, each);
    counts[{use.engine, use.part.module == "hydrate" ? Part{"hydrate"} : use.part}] += use.count;
  }
  return counts;
}

}  // namespace

TEST_CASE("least squares finds exact coefficients, and holds one at zero rather than below") {
  const std::vector<std::vector<double>> rows{{1, 0, 3}, {1, 10, 1}, {1, 200, 4}, {1, 3000, 1}};
  CHECK_THAT(fit_non_negative(rows, {13, 14, 115, 1509}), Catch::Approx(std::vector<double>{7, 0.5, 2}));
  // Unconstrained, the line falls: 4 - x.
  CHECK_THAT(fit_non_negative({{1, 1}, {1, 2}, {1, 3}}, {3, 2, 1}), Catch::Approx(std::vector<double>{2, 0}));

  const auto twins = fit_non_negative({{1, 1, 0}, {2, 2, 0}}, {3, 6});
  CHECK(twins[0] + twins[1] == Approx(3));
  CHECK(twins[2] == 0);
}

TEST_CASE(
    "a fit predicts a part of a size that it has not seen, and is no faster than the slowest that it has") {
  const auto shell = [](std::int64_t bus_bytes) {
    return Part{"engine_shell", {{"BUS_BYTES", bus_bytes}, {"BURST_BYTES", 256}}};
  };
  const auto post = [](std::int64_t bus_bytes) { return Part{"post", {{"BUS_BYTES", bus_bytes}}}; };
  const auto engine = [&](std::int64_t bus_bytes, double luts, double path_ns) {
    return Synthesis{
        {{{post(bus_bytes)}, {.path_ns = 0.5}}, {{shell(bus_bytes)}, {.luts = luts, .path_ns = path_ns}}}};
  };
  const CostModel model = fit_cost_model({engine(8, 1080, 1), engine(64, 1640, 3)}, true);
  CHECK(model.of(shell(128)).luts == Approx(2280));
  CHECK(model.of(post(16)).path_ns == Approx(3));
  CHECK(model.of(shell(16)).path_ns == 0);
  CHECK_FALSE(model.coefficients.contains("engine_shell.dsps"));
}

TEST_CASE(
    "the model lists the parts and RAM blocks that synthesis finds, on an NNPE that it was not fitted to",
    "[full]") {
  const Design design = open_design("small", {"nnpe.units=5", "nnpe.lanes=32", "nnpe.buffer_kib=40",
                                              "hd.encoder_bits=2", "hd.shared_encoder=false"});
  const Synthesis synthesis = measure_design(design, {});
  CHECK(census(parts_of(design), std::identity{}) == census(synthesis.parts, &MeasuredPart::use));

  const Cost modelled = open_technology("zu19eg").cost.of(design);
  CHECK(modelled.block_rams > 0);
  CHECK(modelled.block_rams == synthesis.total().block_rams);
  CHECK(modelled.luts == Approx(synthesis.total().luts).epsilon(0.05));
}

TEST_CASE("the rule for RAM blocks is Yosys's") {
  const auto [width, words, lane_bits, ultra] = GENERATE(table<int, int, int, int>({{512, 2352, 512, 0},
                                                                                    {64, 3136, 8, 0},
                                                                                    {64, 5000, 8, 1},
                                                                                    {128, 24576, 128, 1},
                                                                                    {16, 3000, 16, 0},
                                                                                    {128, 32, 16, 0}}));
  CAPTURE(width, words, lane_bits, ultra);
  const Part ram =
      part_of({.width_bits = width, .words = words, .lane_bits = lane_bits, .ultra = ultra != 0});
  RtlModule module{"ram"};
  for (const auto& [name, value] : ram.parameters) module.parameters[name] = std::to_string(value);
  const Cost measured = size_of(*synthesise(module, {}), {});
  const RamMapping mapping = map_ram(ram);
  CHECK(mapping.block_rams == measured.block_rams);
  CHECK(static_cast<double>(mapping.ultra_rams) == measured.ultra_rams);
  if (mapping.luts > 0) CHECK(static_cast<double>(mapping.luts) == measured.luts);
}

TEST_CASE("no held-out design has an NNPE that the fit has seen") {
  const auto shape = [](const Design& design) {
    return std::tuple(design.lane.type, design.nnpe.units, design.nnpe.lanes);
  };
  std::set<std::tuple<LaneType, int, int>> seen;
  for (const Design& design : fitting_designs("training")) seen.insert(shape(design));
  const std::vector<Design> held_out = fitting_designs("held_out");
  CHECK(held_out.size() >= 8);
  for (const Design& design : held_out) CHECK(seen.insert(shape(design)).second);
}

}  // namespace hydrate::test
