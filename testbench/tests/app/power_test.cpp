#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "app/commands.hpp"
#include "app/summary.hpp"
#include "model/base/files.hpp"
#include "model/power/rtl_digest.hpp"
#include "testbench/tests/app/program.hpp"

using namespace hydrate;
using namespace hydrate::test;
using Catch::Contains;

TEST_CASE("the explanation's lines add up to the run's power") {
  const std::string technology = GENERATE("k26", "45nm");
  const auto json = on_small("run", {"--json", "--explain-power", "--technology", technology}).json();
  double sum = 0;
  for (const auto& line : json.at("power_terms")) {
    const double each_w = line.contains("each_mw")
                              ? line.at("each_mw").get<double>() / 1e3
                              : line.at("each_pj").get<double>() * 1e-12 * json.at("fps").get<double>();
    sum += line.at("count").get<double>() * each_w;
    CHECK_FALSE(line.at("coefficients").at(0).at("source").get<std::string>().empty());
  }
  CHECK(sum == Approx(json.at("system_power_w").get<double>()));
  CHECK(json.at("dynamic_power_w").get<double>() + json.at("idle_power_w").get<double>() ==
        Approx(json.at("accelerator_power_w").get<double>()));
  for (const std::string name : {"accelerator", "dynamic", "idle", "system"}) {
    CHECK(json.at(name + "_power_range_w").at(0) < json.at(name + "_power_w"));
    CHECK(json.at(name + "_power_range_w").at(1) > json.at(name + "_power_w"));
  }
  CHECK_THAT(on_small("run", {"--timing-only", "--explain-power", "--technology", technology}).out,
             Contains("transfer.dram_byte_pj [") && Contains("Jouppi"));
}

TEST_CASE("an ASIC's clock of 0 is resolved for the command and for the library") {
  const auto json =
      on_small("run", {"--json", "--timing-only", "--technology", "sky130", "--set", "clock_mhz=0"}).json();
  const double highest = json.at("resources").at("highest_clock_mhz");
  CHECK(json.at("clock_mhz") <= highest);
  CHECK(json.at("clock_mhz") > 0.9 * highest);
  CHECK(json.at("resources").at("fits") == true);
  CHECK(json.at("resources").at("blocks").at("nnpe").at("logic_area_mm2") > 0);

  const Design design = open_design("small", {"technology=sky130", "clock_mhz=0"});
  const auto run =
      simulate(design, open_network({"small", 256, false}), {.simulator = Simulator::kTiming}).measurement;
  CHECK(summarise(design, open_technology("sky130"), run).latency_ms == json.at("latency_ms"));
}

TEST_CASE("estimates are marked, leave timing alone, and are refused on an FPGA") {
  const Arguments asic{"--json", "--timing-only", "--technology", "asap7", "--set", "clock_mhz=0"};
  Arguments with = asic;
  with.insert(with.end(), {"--set", "estimate.compute_in_memory=true"});
  const auto plain = on_small("run", asic).json(), estimated = on_small("run", with).json();
  CHECK(estimated.at("estimates") == nlohmann::json::array({"compute_in_memory"}));
  CHECK_THAT(estimated.at("notes").dump(), Contains("are estimates"));
  CHECK(estimated.at("latency_ms") == plain.at("latency_ms"));
  CHECK(estimated.at("dynamic_power_w") != plain.at("dynamic_power_w"));
  check_refused(on_small("run", {"--set", "estimate.associative_memory=true"}),
                {"associative_memory", "FPGA"});
}

TEST_CASE("coefficients older than the RTL are flagged") {
  const ScratchFolder folder;
  const std::string digest = rtl_digest(data_folder() / "rtl");
  write_file(folder / "old.toml", fmt::format("version = 1\nextends = 'zu19eg'\nparts_fit.rtl_digest = '{}'\n"
                                              "energy_fit = {{ rtl_digest = '0', command = 'fit it' }}\n",
                                              digest));
  const auto run = on_small("run", {"--json", "--timing-only", "--technology", folder / "old.toml"}).json();
  CHECK(run.at("stale_fits") == nlohmann::json::array({"energy"}));
  CHECK_THAT(run.at("notes").dump(), Contains("older than the RTL") && Contains("fit it"));
  CHECK_THAT(on_small("report", {"--technology", folder / "old.toml"}).out, Contains("older than the RTL"));
}
