// What a sweep file means, and what a whole sweep gives.
#include <set>

#include "app/explore/sweep.hpp"
#include "app/explore/verify.hpp"
#include "model/base/configs.hpp"
#include "model/base/error.hpp"
#include "model/base/process.hpp"
#include "testbench/tests/explore/small_sweep.hpp"

namespace hydrate::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using nlohmann::json;

std::string notes_of(const json& result) { return result["notes"].dump(); }

TEST_CASE("axes are lists, ranges and tables, in the file's order") {
  const SmallSweep made(R"([set]
nnpe.buffer_kib = 4
[axes]
nnpe.lanes = { from = 8, to = 40, times = 2 }
dram.efficiency = { from = 0.1, to = 0.3, step = 0.1 }
head = [{ lstm.lanes = [8, 8] }, { lstm.lanes = [16, 8], nnpe.buffer_kib = 8 }]
)");
  const Sweep sweep = open_sweep(made.file);
  REQUIRE(sweep.space() == 18);
  using Settings = decltype(SweepPoint::settings);
  CHECK(sweep.describe(0).settings == Settings{{"nnpe.lanes", "8"},
                                               {"dram.efficiency", "0.1"},
                                               {"lstm.lanes", "[8,8]"},
                                               {"nnpe.buffer_kib", "4"}});
  CHECK(sweep.describe(17).settings == Settings{{"nnpe.lanes", "32"},
                                                {"dram.efficiency", "0.3"},
                                                {"lstm.lanes", "[16,8]"},
                                                {"nnpe.buffer_kib", "8"}});
}

TEST_CASE("every shipped sweep opens") {
  REQUIRE_FALSE(shipped_configs("sweeps").empty());
  for (const std::string& name : shipped_configs("sweeps")) CHECK(open_sweep(name).space() > 1);
}

TEST_CASE("a sweep at fault is refused with its place, and leaves no folder") {
  const auto [text, phrases] = GENERATE(table<std::string, Arguments>({
      {"objective = []", {"sweep.toml:4", "'objectives'"}},
      {"[axes]\nnnpe.units = [1]\nobjectives = ['luts']", {"sweep.toml:6", "above the file's first table"}},
      {"[axes]\nx = [{ nnpe.units = 2, 'nnpe.units' = 3 }]", {"sweep.toml:5", "nnpe.units is given twice"}},
      {"[axes]\nnnpe.unit = [1]", {"sweep.toml:5", "'nnpe.units'"}},
      {"[axes]\nnnpe.lanes = [8,\n12]", {"sweep.toml:6", "a power of two"}},
      {"[axes]\nnnpe.units = []", {"sweep.toml:5", "the space is empty"}},
      {"[axes]\nnnpe.units = { from = 4, to = 2 }", {"the space is empty"}},
      {"[axes]\nnnpe.units = { from = 1, too = 2 }", {"'to'"}},
      {"[axes]\nnnpe.units = { from = 1, to = 2, step = 0 }", {"never ends"}},
      {"[axes]\nnnpe.units = [2, 2]", {"twice"}},
      {"[axes]\nlstm.lanes = [16, 8]", {"a list of lists"}},
      {"[axes]\nnnpe.units = [1, 2]\nshape = [{ nnpe.units = 4 }]", {"sweep.toml:6", "two axes"}},
      {"[set]\nnnpe.units = 2\n[axes]\nnnpe.units = [1, 2]", {"sweep.toml:5", "no effect"}},
      {"[axes]\ncpu.register_ns = { from = 0, to = 1e6, step = 1e-6 }", {"too many"}},
      {"[axes.cpu]\nregister_ns = { from = 1, to = 4000 }\ninterrupt_ns = { from = 1, to = 4000 }\n"
       "descriptor_ns = { from = 1, to = 4000 }\n[axes.camera]\nwidth = { from = 8, to = 4000 }\n"
       "height = { from = 8, to = 4000 }",
       {"too large", "1.0e+18"}},
      {"technology = [\"zu3eg\", \"zu4\"]", {"sweep.toml:4", "'zu4'"}},
      {"objectives = [\"latency\"]", {"sweep.toml:4", "'latency_ms'"}},
      {"technology = [\"zu3eg\", \"asap7\"]\nobjectives = \"luts\"", {"only an FPGA"}},
      {"front_for_each = \"desing\"", {"'design'"}},
      {"[constraints]\nsystem_power = { most = 3 }", {"sweep.toml:5", "'system_power_w'"}},
      {"[constraints]\nsystem_power_w = 3", {"{ most = 3 }"}},
      {"[constraints]\narea_mm2 = { most = 3 }", {"only an ASIC"}},
      {"[constraints]\nmax_fps = { least = 3, most = 2 }", {"at least 3 and at most 2"}},
      {"[search]\nbudget = 2000000", {"sweep.toml:5", "to 1000000"}},
      {"[search]\npopulation = 10", {"multiple of 4"}},
  }));
  const SmallSweep sweep(text);
  check_refused(sweep.run(), phrases);
  CHECK_FALSE(fs::exists(sweep.folder / "out"));
}

TEST_CASE("a sweep without an axis is an empty space") {
  const SmallSweep sweep("");
  write_file(sweep.file, "version = 1\n");
  check_refused(sweep.run(), {"the space is empty"});
}

TEST_CASE("a whole sweep lists every point, with the reason for each infeasible one") {
  const SmallSweep sweep(kMixedSpace);
  const json result = sweep.json();
  CHECK(result["searched"] == false);
  CHECK(result["visited"] == 24);
  CHECK(result["simulated"] == 6);
  for (const json& point : sweep.points()) {
    const std::string reason = point["reason"];
    if (point["settings"]["nnpe.ultra_buffers"] == 1) {
      CHECK_THAT(reason, Contains("UltraRAMs"));
    } else if (point["settings"]["hd.max_classes"] == 4) {
      CHECK_THAT(reason, Contains("hd.max_classes of at least 6"));
    }
    CHECK(point["feasible"] == reason.empty());
    CHECK(point["figures"].contains("latency_ms") == reason.empty());
  }
  CHECK(read_csv(sweep.folder / "out/results.csv", {{"point"}, {"nnpe.lanes"}, {"reason"}}).size() == 24);
  CHECK_THAT(sweep.run().out, Contains("Pareto front") && Contains("12 x fits the device: ultra_rams"));

  std::int64_t read = 0;
  CHECK(read_sweep_results(sweep.folder / "out", [&](const SweepPoint& point) {
          CHECK(point.number == ++read);
        }).feasible == 6);
  CHECK(read == 24);
}

TEST_CASE("the front is the points that no other beats") {
  const SmallSweep sweep(R"(objectives = ["max_fps", "luts"]
[axes]
nnpe.units = [1, 2, 4]
nnpe.lanes = [8, 16, 64]
hd.decoder_bits = [8, 256]
)");
  const std::size_t listed = sweep.json()["pareto"].size();
  const json points = sweep.points();
  std::size_t unbeaten = 0;
  for (const json& point : points) {
    const json& ours = point["figures"];
    const bool beaten = std::any_of(points.begin(), points.end(), [&](const json& other) {
      const json& theirs = other["figures"];
      return point["feasible"] == false ||
             (&other != &point && other["feasible"] == true && theirs["max_fps"] >= ours["max_fps"] &&
              theirs["luts"] <= ours["luts"]);
    });
    CHECK(point["pareto"] == !beaten);
    unbeaten += beaten ? 0 : 1;
  }
  CHECK(listed == unbeaten);
  CHECK((unbeaten > 2 && unbeaten < points.size()));
}

TEST_CASE("a Pareto point's file gives exactly its figures, from any folder") {
  const SmallSweep sweep(R"(technology = ["mine.toml", "asap7"]
front_for_each = "technology"
[axes]
nnpe.units = [2, 4]
rate = [{ clock_mhz = 0 }, { camera.fps = 500 }]
)");
  write_file(sweep.folder / "mine.toml", "version = 1\nextends = \"k26\"\n");
  REQUIRE(
      run_process({HYDRATE_PROGRAM, "explore", "sweep.toml", "--out", "out"}, sweep.folder.path()).status ==
      0);
  std::set<std::string> fronts;
  for (const json& point : sweep.points()) {
    if (point["pareto"] == false) continue;
    fronts.insert(point["front"].get<std::string>());
    const json run = run_program({"run", "--timing-only", "--json", "--network", "small", "--design",
                                  sweep.folder / "out" / point["design_file"].get<std::string>()})
                         .json();
    REQUIRE(point["figures"].size() > 20);
    for (const auto& [name, value] : point["figures"].items()) {
      INFO(name);
      CHECK(value == (name.starts_with("power_w.") ? run["power_w"].at(name.substr(8))
                      : run.contains(name)         ? run[name]
                                                   : run["resources"].at(name)));
    }
  }
  CHECK(fronts == std::set<std::string>{"asap7", "mine.toml"});
}

TEST_CASE("each network has its own front") {
  const SmallSweep sweep("");
  std::string longer = read_file(find_config("networks", "small"));
  write_file(sweep.folder / "longer.toml", longer.replace(longer.find("[2, 1]"), 6, "[3, 3]"));
  write_file(sweep.file, "version = 1\ndesign = \"small\"\nnetwork = [\"small\", \"longer.toml\"]\n");
  const json front = sweep.json()["pareto"];
  REQUIRE(front.size() == 2);
  CHECK(front[1]["front"] == "longer.toml");
  CHECK(front[1]["figures"]["latency_ms"] > front[0]["figures"]["latency_ms"]);
}

TEST_CASE("a sweep gives a layer table its sizes, and a design's file repeats them") {
  const SmallSweep sweep("");
  write_file(sweep.folder / "gemm.csv", "Layer,M,N,K\na,B,16,16\n");
  write_file(sweep.file, "version = 1\ndesign = \"small\"\nnetwork = [\"gemm.csv\"]\nsize = { B = 4 }\n");
  const std::string design = sweep.json()["pareto"].at(0)["design_file"];
  CHECK_THAT(read_file(sweep.folder / "out" / design), Contains("--size B=4"));
}

TEST_CASE("a design that cannot keep up with the camera is infeasible, and fits = false admits a misfit") {
  const SmallSweep sweep(
      "technology = \"zu3eg\"\n[set]\nnnpe.ultra_buffers = 1\n[axes]\ncamera.fps = [100, "
      "50000]\n[constraints]\nfits = false\n");
  CHECK(sweep.json()["simulated"] == 2);
  const json points = sweep.points();
  CHECK(points[0]["feasible"] == true);
  CHECK(points[0]["fits"] == false);
  CHECK_THAT(points[1]["reason"], Contains("camera.fps is 50000"));
}

TEST_CASE("constraints that nothing meets get the floor, and the nearest point") {
  const auto [constraints, phrases] = GENERATE(table<std::string, Arguments>({
      {"system_power_w = { most = 1 }",
       {"floor is 'system_power_w at most 1'", "processor takes", "alone is over"}},
      {"max_fps = { least = 1e6 }", {"floor is 'max_fps at least 1000000'", "% under", "nearest is point 2"}},
      {"luts = { most = 100 }",
       {"None got as far as a simulation", "floor is 'luts at most 100'", "nearest is point 1"}},
      {"clock_mhz = { least = 100 }\n[set]\nhd.max_classes = 2", {"None can be built", "hd.max_classes"}},
  }));
  const SmallSweep sweep("[axes]\nnnpe.units = [1, 4]\n[constraints]\n" + constraints);
  const json result = sweep.json();
  CHECK(result["feasible"] == 0);
  CHECK(result["pareto"].empty());
  for (const std::string& phrase : phrases) CHECK_THAT(notes_of(result), Contains(phrase));
  CHECK_THAT(sweep.run().out, Contains("No point meets the constraints on zu19eg"));
}

TEST_CASE("constraints that are met only apart are told from a floor") {
  const SmallSweep sweep("[axes]\nnnpe.units = [1, 4]\n");
  sweep.json("free");
  const json points = sweep.points("free");
  sweep.rewrite("[axes]\nnnpe.units = [1, 4]\n[constraints]\nmax_fps.least = " +
                points[1]["figures"]["max_fps"].dump() +
                "\nsystem_power_w.most = " + points[0]["figures"]["system_power_w"].dump());
  CHECK_THAT(notes_of(sweep.json()), Contains("only together") && !Contains("The floor"));
}

TEST_CASE("a design's name stays text in the CSV, and out of the files' names") {
  const auto [name, cell] = GENERATE(table<std::string, std::string>(
      {{"=1+1", "'=1+1"}, {"<script>", "<script>"}, {R"(../a,\"b\"\n)", R"(../a,"b"\x0a)"}}));
  const SmallSweep sweep("[set]\nname = \"" + name + "\"\n[axes]\nhd.max_classes = [4, 8]\n");
  CHECK(sweep.json()["pareto"][0]["design"] == json::parse('"' + name + '"'));
  const auto rows = read_csv(sweep.folder / "out/results.csv", {{"design"}, {"pareto"}});
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].text("design") == cell);
  CHECK(rows[1].text("pareto") == "true");
  CHECK(run_program({"run", "--timing-only", "--network", "small", "--design",
                     sweep.folder / "out/pareto/point-2.toml"})
            .status == 0);
}

TEST_CASE("explore --verify co-simulates the front, and a mismatch gives status 1") {
  const SmallSweep sweep("[axes]\ncamera.fps = [100]\n");
  const json point = sweep.run({"--verify", "--rtl", "post", "--json"}).json()["pareto"][0];
  const json cosim =
      on_small("cosim", {"--rtl", "post", "--frames", "2", "--set", "camera.fps=100", "--json"}).json();
  CHECK(point["verification"]["passed"] == true);
  CHECK(point["verification"]["compared"] == cosim["compared"]);
  CHECK(point["verification"]["figures"]["accelerator_power_w"] == cosim["accelerator_power_w"]);
  CHECK(point["figures"]["accelerator_power_w"] != cosim["accelerator_power_w"]);
  CHECK(sweep.points()[0] == point);
  CHECK(read_csv(sweep.folder / "out/results.csv", {{"verified"}})[0].text("verified") == "true");

  const std::string verified = read_file(sweep.folder / "out/results.csv");
  CHECK_THAT(sweep.run().out, Contains("from an earlier --verify"));
  CHECK(read_file(sweep.folder / "out/results.csv") == verified);

  const Finished failed =
      sweep.run({"--verify", "--rtl", "post", "--rtl-dir", miscounting_rtl(sweep.folder)});
  CHECK(failed.status == 1);
  CHECK_THAT(failed.out, Contains("FAILED") && Contains("byte_ops"));
  CHECK(sweep.json()["pareto"][0]["verification"]["passed"] == false);
}

TEST_CASE("explore --verify refuses what is no video, and fails where it compares nothing") {
  const SmallSweep sweep("constraints.luts.most = 1");
  check_refused(sweep.run({"--verify", "--video", sweep.file}), {"sweep.toml", "video"});
  CHECK_FALSE(fs::exists(sweep.folder / "out"));
  const Finished empty = sweep.run({"--verify"});
  CHECK(empty.status == 1);
  CHECK_THAT(empty.out, Contains("--verify compared nothing"));
}

TEST_CASE("a co-simulation that breaks down is no mismatch") {
  CHECK_THROWS_AS(verification_by({137, ""}, {}), ToolError);
  CHECK_THROWS_AS(verification_by({3, "hydrate: no verilator\n"}, {}), ToolError);
  CHECK_THROWS_AS(verification_by({4, "hydrate: internal error\n"}, {}), std::logic_error);
  const Verification refused = verification_by({2, "hydrate: it has no RTL\n"}, {});
  CHECK_FALSE(refused.passed);
  CHECK_THAT(refused.note, Catch::EndsWith("it has no RTL"));
}

TEST_CASE("a design is named as the sweep writes it, and a front says that it hides settings") {
  const SmallSweep sweep("");
  for (const char* inner : {"a", "b"}) {
    fs::create_directory(sweep.folder / inner);
    write_file(sweep.folder / inner / "d.toml", "version = 1\nextends = 'small'\n");
  }
  write_file(sweep.file, R"(version = 1
design = ["a/d.toml", "b/d.toml"]
network = "small"
[axes]
nnpe = { units = [2], lanes = [16], buffer_kib = [8] }
hd.max_classes = [8]
)");
  CHECK_THAT(sweep.run().out, Contains("a/d.toml") && Contains("Of 6 settings"));
  CHECK(sweep.points()[1]["design"] == "b/d.toml");
}

}  // namespace
}  // namespace hydrate::test
