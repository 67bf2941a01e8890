#include <catch2/catch.hpp>

#include "app/explore/figures.hpp"
#include "app/report/point_cloud.hpp"
#include "model/base/files.hpp"
#include "testbench/tests/app/program.hpp"

using namespace hydrate;
using namespace hydrate::test;
using Catch::Contains;

TEST_CASE("a cloud past its limit keeps every point of the front, and samples the rest") {
  PointCloud cloud;
  const std::int64_t count = 3 * kMostCloudPoints;
  for (std::int64_t number = 1; number <= count; ++number)
    cloud.add(
        SweepPoint{.number = number, .simulated = true, .feasible = true, .pareto = number % 1000 == 1});
  CHECK(cloud.sweep_points == count);
  CHECK(cloud.stride == 4);
  CHECK(std::ssize(cloud.points) == count / 4 + count / 1000);
  CHECK(std::ranges::count(cloud.points, Standing::kFront, &CloudPoint::standing) == count / 1000);
}

TEST_CASE("a folder that holds no sweep is refused") {
  const ScratchFolder folder;
  check_refused(on_small("report", {"--sweep", folder.path()}), {"results.json", "cannot be read"});
  write_file(folder / "results.json", R"({"format": 2, "points": [{"point")");
  check_refused(on_small("report", {"--sweep", folder.path(), "--out", folder / "out"}),
                {"results.json", "not the results"});
  CHECK_FALSE(exists(folder / "out"));
}

TEST_CASE("a sweep's points are plotted with the report's designs on the same network") {
  const ScratchFolder folder;
  write_file(folder / "net.toml", read_file(data_folder() / "configs/networks/small.toml"));
  write_file(folder / "units.toml",
             "version = 1\ndesign = 'small'\nnetwork = ['net.toml', 'small']\n"
             "objectives = ['max_fps', 'luts', 'energy_per_frame_mj']\n[axes]\nnnpe.units = [2, 4, 8]\n");
  run_program({"explore", folder / "units.toml", "--out", folder / "sweep", "--json"}).json();
  run_program({"report", "--design", "small", "--network", folder / "net.toml", "--sweep", folder / "sweep",
               "--out", folder.path(), "--json"})
      .json();
  CHECK_THAT(read_file(folder / "report.md"), Contains("## Pareto front, on net\n") &&
                                                  Contains("## Pareto front, on small\n") &&
                                                  Contains("On this network it visited 3") &&
                                                  Contains("results.json") && Contains("| 3 | zu19eg |"));
  CHECK_THAT(read_file(folder / "figures/pareto-on-net.svg"),
             Contains("Highest frame rate (fps), higher is better") && Contains(">small</text>"));
  CHECK_THAT(read_file(folder / "figures/pareto-on-small-3.svg"),
             Contains("Energy a frame (mJ)") && !Contains(">small</text>"));

  // The report's design is the sweep's point with four units.
  const std::string page = read_file(folder / "report.html");
  const std::size_t start = page.find(R"({"textColumns")");
  const auto points =
      nlohmann::json::parse(page.substr(start, page.find("</script>", start) - start)).at("points");
  REQUIRE(points.size() == 4);
  CHECK(points.at(3).at(0) == "small");
  CHECK(points.at(3).at(3) == points.at(1).at(3));
  CHECK(points.at(3).at(3) != points.at(0).at(3));
}

TEST_CASE("a sweep's network is known by its contents, and not by its name") {
  const ScratchFolder folder;
  std::string network = read_file(data_folder() / "configs/networks/small.toml");
  write_file(folder / "net.toml", network);
  write_file(folder / "sweep.toml", "version = 1\ndesign = 'small'\nnetwork = 'net.toml'\n");
  run_program({"explore", folder / "sweep.toml", "--out", folder / "sweep", "--json"}).json();
  CHECK_THAT(on_small("report", {"--sweep", folder / "sweep"}).out, Contains("== Pareto front\n"));

  write_file(folder / "net.toml", network.replace(network.find("[2, 1]"), 6, "[3, 3]"));
  CHECK_THAT(run_program({"report", "--design", "small", "--network", folder / "net.toml", "--sweep",
                          folder / "sweep"})
                 .out,
             Contains("== Pareto front, on net.toml\n") && !Contains("== Pareto front, on net\n"));
}

TEST_CASE("every figure of a sweep has a title") {
  for (const FigureKind& kind : figure_kinds()) CHECK(figure_title(kind.name) != kind.name);
}
