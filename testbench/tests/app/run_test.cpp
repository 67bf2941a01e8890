#include <catch2/catch.hpp>

#include "model/base/files.hpp"
#include "model/catalogue/catalogue.hpp"
#include "model/network/network_file.hpp"
#include "testbench/tests/app/program.hpp"

using namespace hydrate;
using namespace hydrate::test;
using Catch::Contains;

TEST_CASE("the version is all that --version prints") {
  const Finished finished = run_program({"--version"});
  CHECK(finished.status == 0);
  CHECK(finished.out == "hydrate " HYDRATE_VERSION "\n");
  CHECK(finished.err.empty());
}

TEST_CASE("run gives the promised JSON keys") {
  const auto json = on_small("run", {"--json", "--frames", "3"}).json();
  for (const char* key : {"cycles", "latency_ms", "max_fps", "accelerator_power_w", "system_power_w",
                          "power_latency_mj", "energy_per_frame_mj", "host_seconds"}) {
    CAPTURE(key);
    CHECK(json.at(key).get<double>() > 0);
  }
  for (const char* block : {"pre", "nnpe", "lstm", "hd", "post"}) {
    CHECK(json.at("blocks").at(block).at("busy_ms").get<double>() > 0);
    CHECK(json.at("blocks").at(block).at("stall_ms").get<double>() >= 0);
  }
  CHECK(json.at("frames") == 3);
  CHECK(json.at("results").size() == 3);
  CHECK(json.at("results").at(0).at("class") < 6);
  CHECK_FALSE(json.at("results").at(0).contains("class_name"));
  CHECK_THAT(json.at("output_digest").get<std::string>(), Catch::Matches("[0-9a-f]{16}"));
}

TEST_CASE("run says what is seeded and generated") {
  const Finished finished = on_small("run");
  CHECK(finished.status == 0);
  CHECK_THAT(finished.out, Catch::StartsWith("Design") && Contains("CNN: seeded") &&
                               Contains("a generated clip") && Contains("names no activity") &&
                               Contains("lstm1") && Contains("Energy per frame"));
  CHECK_THAT(finished.err, !Contains("SystemC"));
}

TEST_CASE("timing alone gives the same cycles, and power at the stated densities") {
  const auto values = on_small("run", {"--json"}).json();
  const auto timing = on_small("run", {"--json", "--timing-only"}).json();
  for (const char* key : {"cycles", "latency_ms", "idle_power_w", "dram_bytes"}) {
    CHECK(timing.at(key) == values.at(key));
  }
  CHECK(timing.at("output_digest").is_null());
  CHECK_THAT(timing.at("notes").dump(), Contains("data.activation_density"));
  const auto sparse =
      on_small("run", {"--json", "--timing-only", "--set", "data.activation_density=0.05"}).json();
  CHECK(sparse.at("dynamic_power_w") < timing.at("dynamic_power_w"));
}

TEST_CASE("a slower camera lowers the power") {
  const auto fast = on_small("run", {"--json", "--timing-only"}).json();
  const auto slow = on_small("run", {"--json", "--timing-only", "--set", "camera.fps=30"}).json();
  CHECK(slow.at("accelerator_power_w") < fast.at("accelerator_power_w"));
  CHECK(slow.at("fps").get<double>() == Approx(30));
  CHECK(slow.at("max_fps") == fast.at("max_fps"));
}

TEST_CASE("another technology changes power and not time") {
  const auto fpga = on_small("run", {"--json", "--timing-only"}).json();
  const auto asic = on_small("run", {"--json", "--timing-only", "--technology", "asap7"}).json();
  CHECK(asic.at("accelerator_power_w") < fpga.at("accelerator_power_w"));
  CHECK(asic.at("cycles") == fpga.at("cycles"));
}

TEST_CASE("output is the same for any thread count") {
  const auto with = [](const char* threads) {
    auto json = on_small("run", {"--json"}, {threads}).json();
    json.erase("host_seconds");
    return json;
  };
  const auto one = with("OMP_NUM_THREADS=1");
  CHECK(with("OMP_NUM_THREADS=2") == one);
  CHECK(with("OMP_NUM_THREADS=5") == one);
}

TEST_CASE("a trained class takes the next number") {
  const auto json = on_small("run", {"--json", "--train-frames", "2"}).json();
  CHECK(json.at("trained_class") == 6);
  CHECK(json.at("trained_exemplar").get<std::string>().size() == 256 / 4);
  CHECK(json.at("results").size() == 12);
}

TEST_CASE("every type of lane gives the same outputs") {
  const auto digest = [](const char* type) {
    return on_small("run", {"--json", "--set", type, "--set", "nnpe.buffer_kib=8"})
        .json()
        .at("output_digest");
  };
  const auto shift = digest("lane.type=shift");
  CHECK(digest("lane.type=int8") == shift);
  CHECK(digest("lane.type=fp32") == shift);
}

TEST_CASE("lanes of several cycles a step run as a model, and have no RTL") {
  const std::vector<std::string> slow{"--set", "lane.type=fp32",   "--set", "lane.cycles_per_step=4",
                                      "--set", "nnpe.buffer_kib=8"};
  CHECK(on_small("run", slow).status == 0);
  check_refused(on_small("cosim", slow), {"lane.cycles_per_step = 4 has no RTL"});
}

TEST_CASE("cosim's status tells whether the sides agree") {
  const auto agreed = on_small("cosim", {"--json", "--frames", "1"}).json(0);
  CHECK(agreed.at("compared") > 0);
  CHECK(agreed.at("mismatches") == 0);
  CHECK(agreed.at("rtl_cycles") == agreed.at("cycles"));
  const auto delayed = on_small("cosim", {"--json", "--frames", "1", "--inject-delay", "100"}).json(1);
  CHECK(delayed.at("mismatches") > 0);
}

TEST_CASE("blocks in RTL give the model's outputs and cycles") {
  const auto model = on_small("run", {"--json", "--frames", "1"}).json();
  const auto mixed = on_small("run", {"--json", "--frames", "1", "--rtl", "post,hd"}).json();
  CHECK(mixed.at("rtl_blocks") == nlohmann::json::array({"hd", "post"}));
  CHECK(mixed.at("output_digest") == model.at("output_digest"));
  CHECK(mixed.at("cycles") == model.at("cycles"));
}

TEST_CASE("a network with fewer dimensions than the design is noted") {
  const ScratchFolder folder;
  save_network(open_network({"small", 128}), folder / "short.hyd");
  const auto finished = run_program({"run", "--design", "small", "--network", folder / "short.hyd"});
  CHECK_THAT(finished.out, Contains("use 128 of the design's 256 dimensions"));
}

TEST_CASE("JSON survives a name that is not UTF-8") {
  const ScratchFolder folder;
  write_file(folder / "caf\xe9.toml", "version = 1\nextends = 'small'\n");
  const auto finished = run_program(
      {"run", "--design", folder / "caf\xe9.toml", "--network", "small", "--timing-only", "--json"});
  CHECK(finished.json().at("design") == "caf\uFFFD");
}

TEST_CASE("bad usage is refused with its cause") {
  check_refused(run_program({}), {"required"});
  check_refused(run_program({"rum"}), {"the nearest is 'run'"});
  check_refused(on_small("run", {"--fast"}), {"--fast"});
  check_refused(on_small("run", {"--frames", "0"}), {"--frames", "from 1 to"});
  check_refused(on_small("run", {"--frames", "2", "--train-frames", "2"}), {"leaves none"});
  check_refused(on_small("run", {"--rtl", "cnn"}), {"'cnn' is no block"});
  check_refused(on_small("run", {"--rtl", "all", "--timing-only"}), {"excludes"});
  check_refused(on_small("run", {"--technology", "3nm"}), {"'3nm'", "45nm"});
}

TEST_CASE("a bad design is refused with its cause") {
  check_refused(on_small("run", {"--set", "nnpe.unit=2"}), {"'nnpe.unit'", "'nnpe.units'"});
  check_refused(on_small("run", {"--set", "nnpe.lanes=12"}), {"nnpe.lanes", "power of two"});
  check_refused(on_small("run", {"--set", "lstm.max_hidden=8"}), {"lstm.max_hidden"});
}

TEST_CASE("a bad video is refused by name") {
  const ScratchFolder folder;
  write_file(folder / "nothing.avi", "");
  write_file(folder / "text.mp4", "This is not a video.\n");
  check_refused(on_small("run", {folder / "nothing.avi"}), {"nothing.avi", "empty"});
  check_refused(on_small("run", {folder / "text.mp4"}), {"text.mp4", "decode"});
  check_refused(on_small("run", {folder / "absent.mp4", "--timing-only"}), {"absent.mp4"});
}

TEST_CASE("a truncated network file is refused by name") {
  const ScratchFolder folder;
  const auto file = folder / "cut.hyd";
  save_network(open_network({"small", 256}), file);
  std::filesystem::resize_file(file, std::filesystem::file_size(file) / 2);
  check_refused(run_program({"run", "--design", "small", "--network", file}), {"cut.hyd", "truncated"});
}
