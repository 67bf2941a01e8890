#include <catch2/catch.hpp>
#include <regex>

#include "model/base/error.hpp"
#include "model/catalogue/catalogue.hpp"
#include "model/media/clips.hpp"
#include "synthesis/energy_fit.hpp"
#include "synthesis/energy_tables.hpp"
#include "synthesis/gate_circuit.hpp"
#include "synthesis/gate_function.hpp"
#include "synthesis/saif.hpp"
#include "synthesis/sta.hpp"

using namespace hydrate;
using Catch::Contains;

namespace {

CellLibrary osu018() { return open_cell_library({"/usr/share/qflow/tech/osu018/osu018_stdcells.lib"}); }

// Two bits that count each cycle, and their NAND. Net 2 is the clock, and 3 and 4 are the bits.
PartNetlist counter() {
  const auto cell = [](const char* name, const char* type, std::vector<NetlistPort> pins) {
    return NetlistCell{.name = name, .type = type, .pins = std::move(pins)};
  };
  return {.part = {"counter"},
          .ports = {{"clk_i", false, {2}}, {"not_full_o", true, {7}}},
          .cells = {cell("full", "NAND2X1", {{"A", false, {3}}, {"B", false, {4}}, {"Y", true, {7}}}),
                    cell("low", "DFFPOSX1", {{"CLK", false, {2}}, {"D", false, {5}}, {"Q", true, {3}}}),
                    cell("high", "DFFPOSX1", {{"CLK", false, {2}}, {"D", false, {6}}, {"Q", true, {4}}}),
                    cell("next_low", "INVX1", {{"A", false, {3}}, {"Y", true, {5}}}),
                    cell("next_high", "XOR2X1", {{"A", false, {3}}, {"B", false, {4}}, {"Y", true, {6}}})},
          .net_names = {"", "", "clk_i", "bits.count_q[0]", "bits.count_q[1]", "", "", "not_full_o"}};
}

NetActivity sixteen_cycles(const FlatNetlist& netlist, const CellLibrary& library) {
  GateSimulator gates(circuit_of(netlist, library));
  for (unsigned cycle = 1; cycle <= 16; ++cycle) {
    gates.clock();
    gates.settle();
    CHECK(gates.get(std::array{3, 4}) == cycle % 4);
  }
  return gates.activity();
}

struct SmallStudy {
  Design design = open_design("small");
  Network network = open_network({"small", design.hd.dimensions});
  GateJobs jobs{network, *generated_clip(design.camera.width, design.camera.height)->next()};
  Technology technology = open_technology("zu19eg");
};

}  // namespace

TEST_CASE("Liberty's functions are read with their precedence") {
  const auto table = [](const char* text) {
    const GateFunction function(text);
    std::string values;
    for (unsigned inputs = 0; inputs < 1U << function.inputs().size(); ++inputs)
      values += function(inputs) ? '1' : '0';
    return values;
  };
  CHECK(table("A B + C") == "00011111");
  CHECK(table("!(A1&A2) | B'") == "11111110");
  CHECK(table("A * B ^ C") == "00010100");
  CHECK(table("(!((S A) + (!S B)))") == "11100100");
  CHECK(table("1") == "1");
  for (const char* text : {"", "(A", "A +", "A)"}) CHECK_THROWS_AS(GateFunction(text), InputError);
}

TEST_CASE("a counter's nets toggle as often as they must") {
  const PartNetlist part = counter();
  const NetActivity activity = sixteen_cycles(flatten(part), osu018());
  CHECK(activity.cycles == 16);
  CHECK(std::vector(&activity.toggles[3], &activity.toggles[8]) ==
        std::vector<std::uint32_t>{16, 8, 16, 8, 8});
  CHECK(std::vector(&activity.high_cycles[3], &activity.high_cycles[8]) ==
        std::vector<std::uint32_t>{8, 8, 8, 8, 12});
}

TEST_CASE("a loop of gates is refused") {
  PartNetlist part = counter();
  part.cells[3].pins[0].nets = {5};
  CHECK_THROWS_WITH(GateSimulator(circuit_of(flatten(part), osu018())), Contains("loop"));
}

TEST_CASE("a cell's energy is what its tables say") {
  const auto cells = energy_tables(osu018());
  const auto quick = [](const std::string& /*pin*/) { return 0.06; };
  // The entries for 0.06 ns and 25 fF: the fall and the rise that each of the three inputs causes.
  CHECK(cells.at("NAND3X1").toggle_pj("Y", quick, 25) ==
        Approx((0.008955 + 0.07885 + 0.008783 + 0.063336 + 0.00932 + 0.044988) / 6));
  CHECK(cells.at("DFFPOSX1").toggle_pj("CLK", quick, 0) == Approx((0.006865 + 0.11034) / 2));
  const auto halfway = [](const std::string& /*pin*/) { return 0.15; };
  CHECK(cells.at("DFFPOSX1").toggle_pj("Q", halfway, 50) ==
        Approx((0.04099 + 0.061849 + 0.043452 + 0.061538 + 0.060938 + 0.076343 + 0.062326 + 0.075376) / 8));
}

TEST_CASE("the energy of charging the nets equals OpenSTA's for the same toggles") {
  constexpr double kPeriodNs = 10;
  const CellLibrary library = osu018();
  PartNetlist part = counter();
  part.ports.pop_back();
  const FlatNetlist netlist = flatten(part);
  const NetActivity activity = sixteen_cycles(netlist, library);
  const TogglePrices prices = library_prices(netlist, library);
  double ours_pj = 0;
  for (const auto& price : prices.prices) ours_pj += activity.toggles[price.net] * price.switching_pj;

  // Its set_power_activity fails on pins, and so the command behind it is called.
  std::string script;
  for (int leaf = 0; leaf < std::ssize(netlist.leaves); ++leaf) {
    const NetlistPort& output = netlist.leaves[leaf].cell->pins.back();
    script += fmt::format("sta::set_power_pin_activity [get_pins c{}/{}] {} 0.5\n", leaf, output.name,
                          activity.toggles[output.nets[0]] / 16.0);
  }
  const std::string printed =
      run_sta(netlist, library, kPeriodNs,
              script + "puts \"watts [lindex [sta::design_power [sta::cmd_corner]] 1]\"");
  const double theirs_pj = std::stod(printed.substr(printed.find("watts") + 5)) * 16 * kPeriodNs * 1e3;
  CHECK(ours_pj == Approx(theirs_pj).epsilon(0.01));
  CHECK(prices.flip_flops == 2);
  CHECK(prices.clock_pj / 2 ==
        Approx(0.006865 + 0.11034 + (27.9235 + library.wire_ff) * 1.8 * 1.8 / 1000).epsilon(0.01));
}

TEST_CASE("SAIF has each named net's times and toggles, under its instance") {
  const PartNetlist part = counter();
  const FlatNetlist netlist = flatten(part);
  const std::string text = saif_text({{"layer[0].engine", &netlist, sixteen_cycles(netlist, osu018())}}, 200);
  CHECK(std::ranges::count(text, '(') == std::ranges::count(text, ')'));
  CHECK_THAT(
      std::regex_replace(text, std::regex(R"(\s+)"), " "),
      Contains(
          R"((TIMESCALE 1 ps) (DURATION 80000) (INSTANCE hydrate (INSTANCE layer\[0\]\.engine (NET )"
          R"((clk_i (T0 40000) (T1 40000) (TX 0) (TC 32)) (not_full_o (T0 20000) (T1 60000) (TX 0) (TC 8)) ) )"
          R"((INSTANCE bits (NET (count_q\[0\] (T0 40000) (T1 40000) (TX 0) (TC 16)))"));
  CHECK_THAT(saif_text({{"engine", &netlist, sixteen_cycles(netlist, osu018()), 0.25}}, 200),
             Contains("(not_full_o (T0 20000) (T1 60000) (TX 0) (TC 2))"));
}

TEST_CASE("a netlist of library cells stores the reference's values, and no others pass") {
  const SmallStudy small;
  const Flow flow{.library = osu018()};
  GateEngine engine(small.design, small.design.post_engine(), flow, small.technology);
  GateJob job = small.jobs.job(small.design, "rank");
  const GateEnergy energy = engine.energy(engine.run(job));
  CHECK(energy.counters.busy_cycles == small.network.classifier.classes);
  CHECK(energy.total_pj() > 0);
  ++job.expected.at(8);
  CHECK_THROWS_WITH(engine.run(job), Contains("as byte 8, where the reference has"));
}

TEST_CASE("the NNPE's gates compute a layer, and spend less on zeros") {
  SmallStudy small;
  const Flow flow;
  GateEngine engine(small.design, Design::kNnpeEngine, flow, small.technology);
  const auto lanes_pj = [&](const Network& network, const std::string& layer) {
    const GateJobs jobs(network,
                        *generated_clip(small.design.camera.width, small.design.camera.height)->next());
    return engine.energy(engine.run(jobs.job(small.design, layer))).places_pj[kLanesPlace];
  };
  CHECK(lanes_pj(small.network, "layer1.0.conv3") > 0);  // with a residual

  const double dense_pj = lanes_pj(small.network, "conv1");
  Network pruned = small.network;
  for (std::size_t index = 0; index < pruned.layers[0].weights.size(); ++index) {
    if (index % 4 != 0) pruned.layers[0].weights[index] = 0;
  }
  CHECK(lanes_pj(pruned, "conv1") < 0.8 * dense_pj);
  Network dark = small.network;
  dark.colours[0] = dark.colours[1] = {.gain = 0};
  CHECK(lanes_pj(dark, "conv1") < 0.8 * dense_pj);
}

TEST_CASE("the fit finds known coefficients, and never sees a held-out layer") {
  const auto layer = [](const char* name, double ops, double flips, double cycles) {
    return LayerEnergy{
        name,
        "shift",
        {{"logic.shift.lane_op_pj", ops, true},
         {"logic.shift.product_flip_pj", flips, true},
         {"logic.multiply_pj", cycles}},
        {.places_pj = {
             {kLanesPlace, 2 * ops + 0.5 * flips}, {"output_stage", 7 * cycles}, {"lstm_cell", cycles}}}};
  };
  std::vector layers{layer("conv1", 100, 900, 10), layer("layer1.0.conv1", 300, 200, 50),
                     layer("layer1.1.conv1", 50, 70, 9)};
  layers.back().gates.places_pj[kLanesPlace] *= 100;
  const auto fitted = fit_logic_energy(layers);
  CHECK(fitted.at("logic.shift.lane_op_pj") == Approx(2));
  CHECK(fitted.at("logic.shift.product_flip_pj") == Approx(0.5));
  CHECK(fitted.at("logic.multiply_pj") == Approx(8));
  CHECK(fitted.at("logic.int8.lane_op_pj") == 0);
}
