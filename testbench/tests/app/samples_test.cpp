// Networks that are no video pipeline.
#include <algorithm>

#include <catch2/catch.hpp>

#include "model/base/files.hpp"
#include "model/base/number_rows.hpp"
#include "model/network/reference.hpp"
#include "model/network/samples.hpp"
#include "testbench/tests/app/program.hpp"
#include "testbench/tests/network/small_network.hpp"

namespace hydrate::test {
namespace {

using Catch::Contains;

constexpr const char* kLstmAlone = R"(version = 1
rows = { steps = 3, features = 2 }
layers = [{ name = "first", kind = "lstm", hidden = 20 }, { name = "last", kind = "lstm", hidden = 5, reversed = true }]
)";
constexpr const char* kHdAlone = "version = 1\nrows = { features = 4 }\nhd = { classes = 3 }\n";

class Described {
 public:
  explicit Described(const char* description) : network_(file("mine.toml", description)) {}

  std::string file(const std::string& name, const std::string& contents) const {
    write_file(folder_ / name, contents);
    return folder_ / name;
  }
  Network open() const { return open_network({network_}); }

  Finished run(const std::string& command, Arguments arguments) const {
    arguments.insert(arguments.begin(), {command, "--design", "small", "--network", network_});
    return run_program(arguments);
  }

 private:
  ScratchFolder folder_;
  std::string network_;
};

TEST_CASE("a CNN alone takes a frame at a time, and needs no camera") {
  const Arguments alone{"--cnn-alone", "--size", "height=48,width=64", "--frames", "3"};
  const auto with = [&](Arguments more) {
    more.insert(more.end(), alone.begin(), alone.end());
    return on_small("run", more);
  };
  const auto json = with({"--json"}).json();
  CHECK(json.at("video_pipeline") == false);
  CHECK(json.at("origin") == nlohmann::json{{"cnn", "seeded"}, {"lstm", nullptr}, {"exemplars", nullptr}});
  for (const char* idle : {"pre", "lstm", "hd", "post"}) CHECK(json.at("blocks").at(idle).at("busy_ms") == 0);

  // The software adds only its own times: to start the engine, and to answer the interrupt.
  const auto& nnpe = json.at("blocks").at("nnpe");
  const double working_ms = nnpe.at("busy_ms").get<double>() + nnpe.at("stall_ms").get<double>();
  const double latency_ms = json.at("latency_ms");
  CHECK(latency_ms == Approx(working_ms).margin(1e-4));
  CHECK(1e3 / json.at("max_fps").get<double>() == Approx(latency_ms + 1.2e-3).margin(1e-4));

  const auto timing = with({"--json", "--timing-only"}).json();
  for (const char* key : {"cycles", "latency_ms", "max_fps"}) CHECK(timing.at(key) == json.at(key));
  const auto slow = with({"--json", "--timing-only", "--set", "camera.fps=10"}).json();
  CHECK(slow.at("fps").get<double>() == Approx(10));
  CHECK(slow.at("cycles") > 2 * 20'000'000);
  CHECK(slow.at("dynamic_power_w") < timing.at("dynamic_power_w"));

  CHECK_THAT(with({}).out, Contains("weights: seeded") && Contains("Largest outputs") &&
                               Contains("one frame at a time") && !Contains("LSTM") && !Contains("dropped"));
  check_refused(with({"--train-frames", "1"}), {"no HD classifier"});
}

TEST_CASE("the outputs of an LSTM alone are the reference's, in real numbers") {
  const Described lstm(kLstmAlone);
  const std::string steps = lstm.file("steps.csv", "a,b\n0.5,-1\n1,0\n0,0.25\n-1,1\n0,0\n9,0\n1,1\n");
  const std::string written = lstm.file("out.csv", "");
  const auto json = lstm.run("run", {steps, "--outputs", written, "--json"}).json();
  CHECK(json.at("frames") == 2);
  CHECK_THAT(json.at("notes").dump(), Contains("last row is left out") && Contains("1 of the input's 12"));
  for (const auto& layer : json.at("layers"))
    CHECK(layer.contains("operands") == (layer.at("engine") == "lstm0"));

  const Network network = lstm.open();
  const Tensor& last = network.layers.back().output;
  const auto samples = open_samples(network, steps);
  std::vector<float> expected;
  for (int frame = 0; const auto sample = samples->next(); ++frame) {
    expected.push_back(static_cast<float>(frame));
    const std::vector<Bytes> tensors = Reference(network).tensors(*sample);
    for (const int byte : tensors.back())
      expected.push_back(last.step * static_cast<float>(byte - last.zero_point));
  }
  const NumberRows rows = read_number_rows(written);
  CHECK(rows.header.back() == network.layers.back().name + "[14]");
  CHECK(rows.values == expected);
  CHECK(json.at("results").at(1).at("largest").at(0).at("value").get<float>() ==
        *std::max_element(expected.end() - 15, expected.end()));

  check_refused(lstm.run("run", {steps, "--outputs", steps}), {"named twice"});
  check_refused(lstm.run("run", {lstm.file("wide.csv", "1,2,3,4\n")}),
                {"wide.csv", "4 numbers", "6, or 3 rows of 2"});
}

TEST_CASE("tables of numbers are read as people save them") {
  const ScratchFolder folder;
  const auto read = [&](const std::string& text) {
    write_file(folder / "rows.csv", text);
    const NumberRows rows = read_number_rows(folder / "rows.csv");
    rows.allow_words_only_in(-1, "rows.csv");
    return rows.values;
  };
  for (const char* text :
       {"1.5,-2,3\n4,5,6e1", "\xEF\xBB\xBFRun 2\r\nx;y;z\r\n1,5;-2;3;\r\n\r\n4;+5;60;\r\n",
        "# 2 rows, 3 columns\n 1.5  -2 3\n4 5 60\n", "0\t1\t2\n1.5\t-2\t3\n\"4\"\t5\t60\n"}) {
    CAPTURE(text);
    CHECK(read(text) == std::vector<float>{1.5, -2, 3, 4, 5, 60});
  }
  CHECK_THAT(refusal([&] { read("1,2\n\n3\n"); }), Contains("row 3: has 1 cells, but row 1 has 2"));
  CHECK_THAT(refusal([&] { read("1,2x\n3,4\n"); }), Contains("row 1, column 2"));
  CHECK_THAT(refusal([&] { read("nan,nan\n3,4\n"); }), Contains("row 1, column 1"));
  CHECK_THAT(refusal([&] { read("1,2\n#N/A,4\n"); }), Contains("row 2, column 1"));
  CHECK_THAT(refusal([&] { read("a,b\n"); }), Contains("no row of numbers"));
}

TEST_CASE("every kind of layer co-simulates, whole and alone") {
  const Described graph(kEveryKind);
  const auto json = graph.run("cosim", {"--cnn-alone", "--frames", "3", "--json"}).json();
  CHECK(json.at("rtl_cycles") == json.at("cycles"));
  for (const auto& layer : json.at("layers")) {
    const std::string name = layer.at("name");
    CAPTURE(name);
    CHECK(layer.contains("operands") == !layer.at("lane_utilisation").is_null());
    const auto alone =
        graph.run("cosim", {"--cnn-alone", "--only", name, "--at-frame", "1", "--json"}).json();
    CHECK(alone.at("compared_by_kind").at("reference_values") > 0);
  }
  const auto failed = graph.run("cosim", {"--cnn-alone", "--inject-weight", "lstm2", "--no-waves", "--json"});
  CHECK_THAT(failed.json(1).at("first_mismatches").at(0).get<std::string>(),
             Contains("frame 0, lstm0, lstm2, step ") && Contains("hidden unit 0"));
}

TEST_CASE("an LSTM alone gives the same outputs however its weights are held") {
  const Described lstm(kLstmAlone);
  const auto digest = [&](const Arguments& settings) {
    Arguments arguments{"--frames", "2", "--json"};
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return lstm.run("run", arguments).json().at("output_digest");
  };
  const auto streamed = digest({});
  CHECK(digest({"lstm.resident_rows=[256,0]"}) == streamed);
  CHECK(digest({"lstm.resident_rows=[160,0]", "lstm.keep_projections=true"}) == streamed);
  CHECK(digest({"lane.type=fp32"}) == streamed);
  check_refused(lstm.run("run", {"--set", "lstm.max_hidden=16"}),
                {"first", "lstm.max_hidden of at least 20"});
}

TEST_CASE("HD alone learns a class from rows, and loses no row to a fault") {
  const Described hd(kHdAlone);
  const std::string rows = hd.file("rows.csv", "2,-2,2,-2\n2,-2,2,-2\n0,1,0,0.5\n2,-2,2,-2\n");
  const auto clean = hd.run("cosim", {rows, "--train-frames", "2", "--json"}).json();
  REQUIRE(clean.at("results").size() == 2);
  CHECK(clean.at("results").at(0).at("distance") > 0);
  CHECK(clean.at("results").at(1).at("class") == 3);
  CHECK(clean.at("results").at(1).at("distance") == 0);

  const std::string late = std::to_string(clean.at("cycles").get<int>() * 2 / 3);
  for (const Arguments& fault : {Arguments{"--damage-descriptor", "2"},
                                 {"--illegal-descriptor", "6"},
                                 {"--bus-error", "2"},
                                 {"--reset-at", late}}) {
    CAPTURE(fault);
    const auto json = hd.run("cosim", {rows, "--train-frames", "2", "--json", fault[0], fault[1]}).json();
    CHECK(json.at("faults").size() == 1);
    CHECK(json.at("output_digest") == clean.at("output_digest"));
  }
  check_refused(hd.run("run", {rows, "--train-frames", "4"}), {"leaves none to classify"});
}

TEST_CASE("the zeros that fill a depthwise layer's lanes count as no work") {
  const Described depthwise(
      "version = 1\nframe = { height = 8, width = 8 }\n"
      "layers = [{ kind = 'conv', channels = 21, kernel = 1 }, { kind = 'depthwise', kernel = 3 }]");
  const auto json =
      depthwise.run("run", {"--timing-only", "--json", "--set", "nnpe.units=4", "--set", "nnpe.lanes=32"})
          .json();
  const auto& layer = json.at("layers").at(1);
  const double cycles = (layer.at("busy_ms").get<double>() + layer.at("stall_ms").get<double>()) * 1e3 *
                        json.at("clock_mhz").get<double>();
  CHECK(layer.at("lane_utilisation").get<double>() * cycles * 4 * 32 == Approx(8 * 8 * 21 * 9));
}

TEST_CASE("no output replaces a file that the command has read") {
  const ScratchFolder folder;
  const std::string table = "Layer,M,N,K\nfirst,4,4,4\n", network = folder / "layers.csv",
                    design = folder / "mine.toml";
  write_file(network, table);
  write_file(design, "version = 1\nextends = 'small'\n");
  check_refused(run_program({"report", "--design", "small", "--network", network, "--out", folder.path()}),
                {"layers.csv: is an input"});
  check_refused(run_program({"export", "--design", design, "--network", network, "-o", design}),
                {"mine.toml: is an input"});
  CHECK(read_file(network) == table);
}

TEST_CASE("a report on a network that is no video pipeline claims no overlap") {
  const Described described(GENERATE(kLstmAlone, kHdAlone));
  const ScratchFolder out;
  const auto json = described.run("report", {"--out", out.path(), "--json"}).json();
  CHECK(json.at("paper").empty());
  CHECK(json.at("designs").at(0).at("latency_ms") ==
        described.run("run", {"--json"}).json().at("latency_ms"));
  CHECK_THAT(read_file(out / "report.html"), Contains("no video pipeline") && Contains("take turns") &&
                                                 !Contains("overlap the NNPE") && !Contains("\"nan\""));
}

}  // namespace
}  // namespace hydrate::test
