#include <catch2/catch.hpp>

#include "model/base/files.hpp"
#include "model/catalogue/catalogue.hpp"
#include "model/compiler/folding.hpp"
#include "model/network/network_file.hpp"
#include "model/power/technology.hpp"
#include "synthesis/measure.hpp"
#include "synthesis/stream_study.hpp"
#include "testbench/tests/app/program.hpp"

namespace hydrate::test {
namespace {

Arguments on_tiny(const char* command, Arguments more) {
  more.insert(more.begin(), {command, "--design", "syq", "--network", "tiny", "--set", "stream.batch=3"});
  return more;
}

TEST_CASE("FINN's designs come within 15% of its frame rates, with latency apart") {
  const auto [design, fps] =
      GENERATE(table<std::string, double>({{"finn-sfc", 12.3e6}, {"finn-lfc", 1.5e6}, {"finn-cnv", 21.9e3}}));
  const auto json = run_program({"run", "--design", design, "--timing-only", "--json"}).json();
  CHECK(json.at("clock_mhz") == 200);
  CHECK(json.at("max_fps") == Approx(fps).epsilon(0.15));
  const double frames_under_way = json.at("stream").at("pipeline_latency_ms").get<double>() * fps / 1e3;
  CHECK((frames_under_way > 3 && frames_under_way < 7));
  CHECK(json.at("resources").at("fits") == true);
}

TEST_CASE("the spectral predictor takes at most 4.3 us, and fits its part") {
  const auto json = run_program({"run", "--design", "spectrum", "--frames", "50", "--json"}).json();
  CHECK(json.at("worst_latency_ms") <= 4.3e-3);
  CHECK(json.at("resources").at("dsps") <= 1540);
  CHECK(json.at("resources").at("highest_clock_mhz") >= json.at("clock_mhz"));
  CHECK(json.at("resources").at("fits") == true);
}

TEST_CASE("a last batch that is not full does not lower the highest rate") {
  const auto run = [](const char* frames) {
    return run_program({"run", "--design", "syq", "--timing-only", "--json", "--frames", frames}).json();
  };
  CHECK(run("33").at("max_fps") == Approx(run("32").at("max_fps").get<double>()));
  CHECK(run("33").at("fps") < run("32").at("fps"));
}

TEST_CASE("folding gives each layer no more lanes than its rate takes") {
  const auto stages_at = [](const std::string& fps) {
    return run_program({"run", "--design", "finn-cnv", "--timing-only", "--json", "--set",
                        "stream.target_fps=" + fps})
        .json()
        .at("stream")
        .at("stages");
  };
  for (const auto& [fps, cycles] : {std::pair{"2000", 100'000}, {"20000", 10'000}}) {
    for (const auto& stage : stages_at(fps)) {
      CHECK(stage.at("cycles") <= cycles);
      if (!stage.at("units").is_null() && stage.at("lanes") > 1) CHECK(stage.at("cycles") > cycles / 2);
    }
  }
}

TEST_CASE("streams of XNOR, ternary, Booth and fixed lanes equal their RTL, through faults") {
  const int design = GENERATE(0, 1, 2, 3);
  const auto json = run_program({"cosim", "--random", "12", "--seed",
                                 std::to_string(1'000'000'000 + 32 * design), "--jobs", "1", "--json"})
                        .json();
  CHECK(json.at("failures").empty());
  CHECK(json.at("compared") > 1000);
}

TEST_CASE("Booth lanes take their time from the weights, with or without values") {
  const auto cycles = [](const Arguments& more) {
    Arguments arguments{"run", "--design", "two-speed", "--json"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_program(arguments).json().at("latency_ms").get<double>();
  };
  CHECK(cycles({}) == cycles({"--timing-only"}));

  const ScratchFolder folder;
  Network network = open_network({.name_or_file = "digits", .with_values = false});
  seed_low_bits(network, {Precision::Weights::kBinary, {}, 8, 8});
  save_network(network, folder / "signs.hyd");
  CHECK(cycles({"--network", folder / "signs.hyd"}) < 0.8 * cycles({}));
}

TEST_CASE("what a stream cannot hold is refused") {
  check_refused(run_program({"run", "--design", "finn-sfc", "--network", "small"}), {"small", "LSTM"});
  check_refused(run_program({"run", "--design", "finn-sfc", "--network", "resnet18"}), {"chain"});
  check_refused(run_program({"run", "--design", "finn-sfc", "--network", "spectrum"}), {"fixed"});
  check_refused(run_program({"run", "--network", "spectrum"}), {"stream"});
  check_refused(run_program({"run", "--set", "lane.type=binary"}), {"stream.enabled"});
  check_refused(run_program({"run", "--design", "finn-cnv", "--set", "stream.target_fps=1e6"}),
                {"conv1", "stream.target_fps"});
  check_refused(run_program(on_tiny("run", {"--set", "stream.units=1,1", "--set", "stream.lanes=1,1"})),
                {"3 layers with weights"});

  const ScratchFolder folder;
  const std::string file = folder / "ternary.hyd";
  Network network = open_network({.name_or_file = "tiny", .with_values = false});
  seed_low_bits(network, precision_of(open_design("syq")));
  save_network(network, file);
  const auto with = [&](const char* setting) {
    return run_program({"run", "--design", "syq", "--network", file, "--timing-only", "--set", setting});
  };
  CHECK(with("stream.batch=2").status == 0);
  check_refused(run_program({"eval", "data.csv", "--design", "finn-sfc", "--network", file}),
                {"does not suit"});
  check_refused(with("lane.type=binary"), {"weights of zero"});
  check_refused(with("stream.scales=row"), {"stream.scales"});
  check_refused(with("stream.activation_bits=3"), {"stream.activation_bits of 4"});
  check_refused(run_program({"run", "--design", "small", "--network", file}), {"eight bits"});
}

TEST_CASE("the model lists a stream's parts as synthesis finds them, and its gates compute the network") {
  const Design stated = open_design("syq", {"stream.batch=2", "stream.activation_bits=2", "stream.units=2,3",
                                            "stream.lanes=3,5", "bus.width_bits=64", "bus.burst_bytes=256"});
  const ScratchFolder folder;
  write_file(folder / "two.toml", R"(version = 1
      frame = { height = 6, width = 6 }
      layers = [{ kind = "conv", channels = 5, kernel = 3 }, { kind = "max_pool", kernel = 2 }, { kind = "dense", channels = 4 }])");
  Network network = open_network({.name_or_file = folder / "two.toml", .with_values = false});
  seed_low_bits(network, precision_of(stated));
  const Design design = folded(stated, network);

  std::map<std::pair<int, Part>, std::int64_t> listed, found;
  for (const PartUse& use : parts_of(design)) listed[{use.engine, use.part}] += use.count;
  for (const auto& [use, each] : measure_design(design, {}).parts) found[{use.engine, use.part}] += use.count;
  CHECK(listed == found);

  const Technology technology = open_technology("zu19eg");
  double gates_pj = 0, model_pj = 0;
  for (const LayerEnergy& stage : measure_stream(design, network, {}, technology)) {
    gates_pj += stage.gates.total_pj();
    model_pj += stage.model_pj(technology.coefficients);
  }
  CHECK(model_pj == Approx(gates_pj).epsilon(0.5));
}

TEST_CASE("the report sets every type of lane side by side") {
  const ScratchFolder folder;
  const auto json = run_program(on_tiny("report", {"--lanes", "--json", "--out", folder.path()})).json();
  std::map<std::string, double> luts;
  for (const auto& design : json.at("designs")) luts[design.at("design")] = design.at("resources").at("luts");
  CHECK(luts.size() == kLaneTypeNames.size() + 1);
  CHECK(luts.at("xnor") < luts.at("ternary"));
  CHECK(luts.at("int8") < luts.at("fp32"));
  CHECK_THAT(read_file(folder / "report.md"), Catch::Contains("Accuracy, area, latency and energy"));
  check_refused(run_program({"report", "--lanes", "--design", "small"}), {"stream"});
}

TEST_CASE("streams are explored like any other design") {
  const ScratchFolder folder;
  const auto json = run_program({"explore", "streams", "--out", folder / "sweep", "--json"}).json();
  CHECK(json.at("simulated") == 160 - 12);  // Booth lanes miss the three highest rates
}

}  // namespace
}  // namespace hydrate::test
