// The shipped *-best designs against the paper's, on the paper's network.
#include <catch2/catch.hpp>

#include "model/base/files.hpp"
#include "testbench/tests/app/program.hpp"

namespace hydrate::test {
namespace {

nlohmann::json run_design(const std::string& design, Arguments options) {
  options.insert(options.begin(), {"run", "--json", "--design", design});
  return run_program(options).json();
}

TEST_CASE("a best design gives the same outputs, four times as fast, for half the energy") {
  const std::string base = GENERATE("zu19eg", "zu15eg", "asic");
  const Arguments options = GENERATE(Arguments{"--timing-only"}, Arguments{"--frames", "3"});
  const auto paper = run_design(base, options);
  const auto best = run_design(base + "-best", options);
  const auto gain = [&](const char* figure) {
    return paper.at(figure).get<double>() / best.at(figure).get<double>();
  };
  CAPTURE(base, options);
  CHECK(best.at("resources").at("fits") == true);
  CHECK(best.at("output_digest") == paper.at("output_digest"));
  CHECK(gain("latency_ms") >= 4);
  CHECK(gain("max_fps") <= 0.25);
  CHECK(gain("power_latency_mj") >= 2);
  CHECK(gain("energy_per_frame_mj") >= 2);
}

TEST_CASE("each best design is what its sweep finds", "[.best]") {
  const std::string name = GENERATE("zu19eg-best", "zu15eg-best", "asic-best");
  const ScratchFolder folder;
  const auto front = run_program({"explore", name, "--out", folder / "found", "--json"}).json().at("pareto");
  REQUIRE(front.size() == 1);
  const auto shipped = run_design(name, {"--timing-only"});
  for (const char* figure : {"latency_ms", "max_fps", "energy_per_frame_mj"})
    CHECK(front[0].at("figures").at(figure) == shipped.at(figure));
}

}  // namespace
}  // namespace hydrate::test
