// Both flows, through Yosys and OpenSTA.
#include <catch2/catch.hpp>

#include "model/base/process.hpp"
#include "synthesis/asic_timing.hpp"
#include "synthesis/border_buffers.hpp"
#include "synthesis/measure.hpp"
#include "testbench/tests/synthesis/toy_rtl.hpp"

namespace hydrate::test {
namespace {

void check_tool_failed(const Finished& finished, const Arguments& phrases) {
  CHECK(finished.status == 3);
  CHECK(finished.out.empty());
  for (const std::string& phrase : phrases) CHECK_THAT(finished.err, Catch::Contains(phrase));
}

int largest_fan_out(const FlatNetlist& netlist, const CellLibrary& library) {
  std::vector<int> pins(netlist.nets);
  for (const FlatNetlist::Leaf& leaf : netlist.leaves) {
    for (const NetlistPort& pin : leaf.cell->pins) {
      if (!pin.is_output && pin.name != library.flip_flop.clock) ++pins[netlist.net(leaf, pin.nets[0])];
    }
  }
  return *std::max_element(pins.begin() + kHighNet + 1, pins.end());
}

}  // namespace

TEST_CASE("an FPGA's counts are those that can be made by hand, and an edit renews one part") {
  const ToyRtl toy;
  const auto result = toy.synth({"--set", "nnpe.units=8", "--json"}).json();
  CHECK(result["blocks"]["nnpe"]["luts"] == 64);
  CHECK(result["total"]["luts"] == 64);
  CHECK(result["total"]["flip_flops"] == 64);
  CHECK(result["total"]["block_rams"] == 1);
  CHECK(result["highest_mhz"].get<double>() == Approx(1e3 / (1.5 + 0.3)));  // out of the RAM
  CHECK(result["meets_clock"] == true);

  toy.set_stage(
      "logic [15:0] square; assign square = value_i * value_i; always_ff @(posedge clk_i) value_o <= "
      "square[15:8];");
  const auto edited = toy.synth({"--set", "nnpe.units=8", "--set", "clock_mhz=400", "--json"}).json();
  CHECK(edited["total"]["dsps"] == 8);
  CHECK(edited["meets_clock"] == false);
  CHECK(toy.cached("stage") == 2);
  for (const char* module : {"hydrate", "nnpe", "ram"}) CHECK(toy.cached(module) == 1);

  write_file(toy.folder / "tiny.toml", "version = 1\nextends = \"zu3eg\"\n[device]\ndsps = 4\n");
  const auto tight =
      toy.synth({"--set", "nnpe.units=8", "--technology", toy.folder / "tiny.toml", "--json"}).json();
  CHECK(tight["fits"] == false);
  CHECK(tight["shortages"][0]["what"] == "dsps");
}

TEST_CASE("a latch, an undriven wire and a syntax error each fail, naming the part") {
  const ToyRtl toy;
  toy.set_stage("always_latch if (mask_i) value_o = value_i;");
  check_tool_failed(toy.synth(), {"stage", "latch"});
  toy.set_stage("logic [7:0] open; assign value_o = value_i ^ open;");
  check_tool_failed(toy.synth(), {"stage", "no driver"});
  toy.set_stage("assign = ;");
  check_tool_failed(toy.synth(), {"stage.sv:3"});
}

TEST_CASE("an ASIC's area is that of its cells, without SRAM") {
  const ToyRtl toy;
  toy.set_stage("always_ff @(posedge clk_i) value_o <= value_i;");
  const auto result = toy.synth({"--liberty", kOsuLibrary, "--paths", "9", "--json"}).json();
  CHECK(result["total"]["flip_flops"] == 32);
  CHECK(result["total"]["area_um2"] == 32 * 96);
  CHECK(result["total"]["leakage_nw"].get<double>() == Approx(32 * 0.160725));
  // A flip-flop of this library takes about 0.16 ns, and needs 0.19 ns of set-up.
  const auto& path = result["paths"][0];
  CHECK(path["path_ns"].get<double>() == Approx(0.35).margin(0.05));
  CHECK(path["levels"] == 0);
  CHECK_THAT(path["to"], Catch::EndsWith("link.value_o"));
  CHECK(result["fits"].is_null());
}

TEST_CASE("the vector units map to standard cells, with every net buffered across parts") {
  const Flow flow{.library = open_cell_library({kOsuLibrary})};
  const auto units = synthesise({"vector_units", {{"UNITS", "8"}, {"LANES", "16"}}}, flow);
  const FlatNetlist whole = flatten(*units);
  CHECK(largest_fan_out(whole, *flow.library) <= kBufferFanOut + kWeakFanOut);

  const TimedPath slowest = distinct_paths(asic_paths(whole, *flow.library)).front();
  CHECK(slowest.levels > 8);
  CHECK(slowest.ns / slowest.levels == Approx(0.15).margin(0.1));  // a gate at 180 nm
  const FlatNetlist samples = flatten_samples(*units);
  CHECK(samples.leaves.size() < whole.leaves.size() / 2);
  CHECK(distinct_paths(asic_paths(samples, *flow.library)).front().ns == Approx(slowest.ns).epsilon(0.03));
}

TEST_CASE("a missing tool has status 3, and bad input status 2") {
  const ToyRtl toy;
  const Arguments asic{"--liberty", kOsuLibrary};
  const auto tools = toy.folder / "tools";
  std::filesystem::create_directory(tools);
  check_tool_failed(toy.synth({}, {"PATH=" + tools.string()}), {"yosys cannot be run"});
  run_tool(
      {"sh", "-c", "for tool in yosys yosys-abc berkeley-abc; do ln -s $(command -v $tool) . || true; done"},
      tools);
  check_tool_failed(toy.synth(asic, {"PATH=" + tools.string()}), {"sta cannot be run"});

  check_refused(toy.synth({"--liberty", toy.folder / "absent.lib"}), {"absent.lib", "cannot be read"});
  check_refused(toy.synth({"--liberty", toy.folder / "my rtl/ram.sv"}), {"ram.sv:2:", "no Liberty file"});
  check_refused(toy.synth({"--technology", "asap7"}), {"--liberty"});
  check_refused(toy.synth({"--out", toy.folder / "my rtl/ram.sv/results"}), {"cannot be written"});
}

TEST_CASE("the Vivado script is sound Tcl, and names the design's files, part and parameters") {
  const ToyRtl toy;
  const auto out = toy.folder / "out [1]";
  REQUIRE(toy.synth({"--out", out, "--technology", "zu15eg"}).status == 0);
  CHECK_THAT(read_file(out / "hydrate.xdc"), Catch::Contains("-period 5.000"));
  // Yosys's Tcl stands in, and only lists Vivado's commands.
  write_file(out / "list.tcl", R"(
    proc unknown {args} {puts $args}
    proc read_verilog {option files} {puts "read [file tail [lindex $files 0]] [file exists [lindex $files 0]]"}
    source vivado.tcl)");
  const std::string commands = run_tool({"yosys", "-q", "-c", "list.tcl"}, out);
  for (const char* words : {"read nnpe.sv 1", "-part xczu15eg", "-generic NNPE_LANES=16", "report_power"}) {
    CHECK_THAT(commands, Catch::Contains(words));
  }
}

TEST_CASE("the small design maps to UltraScale+ at 200 MHz, with no DSP block and no latch", "[full]") {
  const Design design = open_design("small");
  const Synthesis synthesis = measure_design(design, {});
  CHECK(synthesis.total().dsps == 0);
  CHECK(synthesis.total().path_ns <= 5);

  std::map<std::pair<int, std::string>, std::int64_t> found, listed;
  for (const auto& [use, each] : synthesis.parts) found[{use.engine, use.part.module}] += use.count;
  for (const PartUse& use : parts_of(design)) listed[{use.engine, use.part.module}] += use.count;
  for (const auto& [part, count] : listed) {
    INFO(part.second << " of engine " << part.first);
    CHECK(found[part] == count);
  }
}

}  // namespace hydrate::test
