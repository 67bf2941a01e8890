#include <fmt/core.h>
#include <xxhash.h>

#include <catch2/catch.hpp>
#include <map>
#include <set>

#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "testbench/tests/app/program.hpp"

using namespace hydrate;
using namespace hydrate::test;
using Catch::Contains;

namespace {

std::string small_design(const std::filesystem::path& file, const std::string& keys) {
  write_file(file, "version = 1\nextends = 'small'\n" + keys + '\n');
  return file;
}

// "DESIGN/BASELINE" for each ratio of that kind.
Arguments pairs(const nlohmann::json& report, const std::string& against) {
  Arguments found;
  for (const auto& ratio : report.at("ratios")) {
    if (ratio.at("against") == against)
      found.push_back(ratio.at("design").get<std::string>() + '/' + ratio.at("baseline").get<std::string>());
  }
  return found;
}

}  // namespace

TEST_CASE("the default report sets the paper's figures beside the model's") {
  const ScratchFolder folder;
  const auto json = run_program({"report", "--json", "--frames", "1", "--out", folder / "new"}).json();
  CHECK(nlohmann::json::parse(read_file(folder / "new/report.json")) == json);
  CHECK_THAT(read_file(folder / "new/report.md"),
             Contains("| Latency | 16.7 ms |") && Contains("(assumed,") && Contains("is set by the bus"));

  std::map<std::string, nlohmann::json> designs;
  for (const auto& design : json.at("designs")) designs[design.at("design")] = design;
  CHECK(json.at("designs").size() == 13);
  CHECK(designs.at("zu19eg-fp32").at("resources").at("fits") == false);
  CHECK(designs.at("zu19eg-fp32-fit").at("resources").at("dsps") <= 1968);
  CHECK(designs.at("zu19eg-int8").at("resources").at("dsps") > 0);
  CHECK(designs.at("asic-cim").at("estimates").size() == 1);
  CHECK(designs.at("asic-cim").at("latency_ms") == designs.at("asic").at("latency_ms"));
  CHECK(designs.at("zu19eg-fp32-4x").at("assumed") == true);
  CHECK(designs.at("zu19eg-fp32-4x").at("latency_ms") > designs.at("zu19eg-fp32").at("latency_ms"));

  REQUIRE(json.at("ratios").size() == 17);
  for (const auto& ratio : json.at("ratios")) {
    const auto of = [&](const char* side) {
      return designs.at(ratio.at(side)).at("power_latency_mj").get<double>();
    };
    CHECK(ratio.at("power_latency").get<double>() == Approx(of("baseline") / of("design")));
    CHECK(ratio.at("power_latency_range").at(0) < ratio.at("power_latency"));
    CHECK(ratio.at("power_latency_range").at(1) > ratio.at("power_latency"));
  }
  std::vector<double> paper;
  for (const auto& claim : json.at("paper")) {
    paper.push_back(claim.at("paper"));
    CHECK((claim.at("verdict") == "assumed") == (std::set{11.8, 8.1, 24.2, 100.0}.contains(paper.back())));
  }
  CHECK(paper == std::vector<double>{15, 11.8, 8.1, 16.7, 5, 10, 10, 6, 7.9, 5.8, 24.2, 100});
}

TEST_CASE("the paper's figures are left out for another network or a changed design") {
  const auto claims = [](const std::string& option, const std::string& value) {
    const Arguments arguments{"report", "--json", "--design", "zu19eg", option, value};
    return run_program(arguments).json().at("paper").size();
  };
  CHECK(claims("--frames", "1") == 9);
  CHECK(claims("--network", "small") == 0);
  CHECK(claims("--set", "clock_mhz=100") == 0);
}

TEST_CASE("a report's figures are those of run") {
  const auto report = on_small("report", {"--json", "--set", "nnpe.buffer_kib=8"}).json();
  const auto run = on_small("run", {"--json", "--timing-only", "--set", "nnpe.buffer_kib=8"}).json();
  for (const auto& [key, value] : report.at("designs").at(0).items()) {
    if (key != "assumed" && key != "note" && key != "bottleneck") CHECK(run.at(key) == value);
  }
  CHECK(report.at("ratios").at(0).at("baseline") == "small-fp32");
}

TEST_CASE("a baseline too small for the network is left out with its reason") {
  const ScratchFolder folder;
  const std::string network = folder / "pool.toml";  // whose window fits a buffer only as bytes
  write_file(network,
             "version = 1\nframe = { height = 20, width = 20, channels = 1 }\n"
             "layers = [{ kind = 'max_pool', kernel = 20 }, { kind = 'dense', channels = 4 }]");
  const auto report = run_program({"report", "--design", "small", "--network", network, "--set",
                                   "nnpe.buffer_kib=1", "--json"})
                          .json();
  for (const auto& ratio : report.at("ratios")) CHECK(ratio.at("baseline") != "small-fp32");
  CHECK_THAT(report.at("notes").dump(), Contains("small-fp32") && Contains("nnpe.buffer_kib"));
}

TEST_CASE("a report that cannot be written whole leaves the old one") {
  const ScratchFolder folder;
  write_file(folder / "report.csv", "old");
  std::filesystem::create_directory(folder / "report.md");
  check_refused(on_small("report", {"--out", folder.path()}), {"report.md", "cannot be written"});
  CHECK(read_file(folder / "report.csv") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 2);
}

TEST_CASE("designs are set against the chosen baseline, or else the first") {
  const ScratchFolder folder;
  const std::string wide = small_design(folder / "wide.toml", "nnpe.units = 8");
  CHECK(pairs(on_small("report", {"--json", "--design", wide}).json(), "baseline") ==
        Arguments{"wide/small"});
  const auto report = on_small("report", {"--json", "--baseline", wide}).json();
  CHECK(pairs(report, "baseline") == Arguments{"small/wide"});
  const auto of = [&](int design, const char* key) {
    return report.at("designs").at(design).at(key).get<double>();
  };
  CHECK(report.at("ratios").at(0).at("latency") == Approx(of(1, "latency_ms") / of(0, "latency_ms")));
  CHECK(report.at("ratios").at(0).at("frame_rate") == Approx(of(0, "max_fps") / of(1, "max_fps")));
  const auto verdict = [&](const char* option) {
    const std::string text = on_small("report", {option, wide}).out;
    return text.substr(0, text.find("Figure"));
  };
  CHECK_THAT(verdict("--baseline"), Contains("Against wide, small has") && Contains("x higher latency,") &&
                                        Contains("x lower frame"));
  CHECK_THAT(verdict("--design"), Contains("Against small, wide has") && Contains("x lower latency,") &&
                                      Contains("x higher frame"));
  check_refused(on_small("report", {"--baseline", "nothing"}), {"nothing", "neither a file"});
}

TEST_CASE("neither dropping frames nor a slow camera wins the lead") {
  const ScratchFolder folder;
  const std::string wide = small_design(folder / "wide.toml", "nnpe.units = 8");
  const std::string lazy = small_design(folder / "lazy.toml", "camera.fps = 1\nnnpe.units = 8");
  const std::string hasty = small_design(
      folder / "hasty.toml", "camera.fps = 20000\nnnpe.units = 16\nnnpe.lanes = 64\nbus.width_bits = 512");
  // No camera is slower than this one, so only its dropped frames keep hasty from the lead.
  const std::string steady = small_design(folder / "steady.toml", "camera.fps = 6000");
  CHECK_THAT(on_small("report", {"--design", hasty, "--baseline", steady}).out,
             Catch::StartsWith("small against steady") && Contains("hasty (drops frames)") &&
                 Contains("Note: Drops frames"));
  CHECK_THAT(on_small("report", {"--design", lazy, wide}).out,
             Catch::StartsWith("wide against small") && Contains("differ in camera.fps"));
  CHECK_THAT(on_small("report", {"--design", lazy}).out, Contains("cameras") && Contains("at 1.00 against"));
  CHECK_THAT(on_small("report", {"--design", wide}).out, !Contains("camera.fps") && !Contains("drops"));
}

TEST_CASE("offset lanes meet both MAC baselines, and each fabric the other") {
  const auto report =
      on_small("report", {"--json", "--set", "lane.type=offset", "--set", "nnpe.buffer_kib=8"}).json();
  CHECK(pairs(report, "mac") == Arguments{"small/small-fp32", "small/small-int8"});
  CHECK(pairs(report, "fpga") == Arguments{"small-asap7/small"});
  CHECK(pairs(on_small("report", {"--json", "--set", "technology=asap7"}).json(), "fpga") ==
        Arguments{"small/small-zu19eg"});
}

TEST_CASE("a design listed twice counts once, and two of one name are told apart") {
  const ScratchFolder folder;
  const std::string namesake = small_design(folder / "small.toml", "nnpe.units = 8");
  const auto report = on_small("report", {"--json", "--design", "small", namesake}).json();
  CHECK(pairs(report, "baseline") == Arguments{"small (2)/small"});
}

TEST_CASE("each network has its own comparison, and only the paper's has its claims") {
  const auto report =
      on_small("report", {"--json", "--frames", "1", "--design", "zu19eg", "--network", "paper"}).json();
  CHECK(report.at("networks") == nlohmann::json{"small", "paper"});
  CHECK(pairs(report, "baseline") == Arguments{"zu19eg/small"});
  CHECK_THAT(report.at("notes").dump(), Contains("On paper: Design small is left out"));
  REQUIRE_FALSE(report.at("paper").empty());
  for (const auto& claim : report.at("paper")) CHECK(claim.at("network") == "paper");
  check_refused(on_small("report", {"--network", "paper"}), {"no design runs the network paper"});
  check_refused(on_small("report", {"--network", "small"}), {"two networks are named 'small'"});
  Arguments many(65, "small");
  many.front() = "--design";
  check_refused(on_small("report", many), {"at most 64", "hydrate explore"});
}

TEST_CASE("a report names its inputs, and its command gives it again") {
  const ScratchFolder folder;
  const std::string design = small_design(folder / "it's mine.toml", "");
  const auto report = on_small("report", {"--json", "--design", design, "--out", folder / "out"}).json();
  std::map<std::string, std::string> digests, first;
  for (const auto& input : report.at("inputs")) digests[input.at("path")] = input.at("digest");
  const std::string bytes = read_file(design);
  CHECK(digests.at(design) == fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size())));
  for (const char* path : {"configs/designs/zu19eg.toml", "configs/technologies/fitted/asap7-parts.toml",
                           "configs/networks/small.toml"})
    CHECK(digests.contains(path));

  for (const std::string name : report.at("files")) first[name] = read_file(folder / "out" / name);
  std::filesystem::remove_all(folder / "out");
  const std::string again =
      R"(program=$0; hydrate() { "$program" "$@"; }; )" + report.at("command").get<std::string>();
  run_tool({"sh", "-c", again, HYDRATE_PROGRAM}, folder.path());
  REQUIRE(first.contains("figures/timeline-small.pdf"));
  for (const auto& [name, contents] : first) {
    INFO(name);
    CHECK((read_file(folder / "out" / name) == contents));
  }
}

TEST_CASE("a new report takes away the last one's figures, and nothing else") {
  const ScratchFolder folder;
  const std::string other = small_design(folder / "other.toml", "");
  REQUIRE(on_small("report", {"--design", other, "--out", folder.path()}).status == 0);
  REQUIRE(exists(folder / "figures/timeline-other.svg"));
  write_file(folder / "figures/mine.svg", "");
  REQUIRE(on_small("report", {"--out", folder.path()}).status == 0);
  CHECK_FALSE(exists(folder / "figures/timeline-other.svg"));
  CHECK(exists(folder / "figures/timeline-small.svg"));
  CHECK(exists(folder / "figures/mine.svg"));
}
