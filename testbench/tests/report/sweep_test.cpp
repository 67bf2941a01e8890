#include <catch2/catch.hpp>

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
  write_file(folder / "results.json", R"({"format": 1, "points": [{"point")");
  check_refused(on_small("report", {"--sweep", folder.path(), "--out", folder / "out"}),
                {"results.json", "not the results"});
  CHECK_FALSE(exists(folder / "out"));
}
