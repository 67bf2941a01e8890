#include "model/kernels/stream.hpp"

#include <catch2/catch.hpp>
#include <numeric>

namespace hydrate {
namespace {

Ranking rank(const std::vector<std::uint32_t>& distances) { return rank_classes(distances); }

TEST_CASE("cropping takes the region, and gives each colour its own scale") {
  Bytes rgb(3 * 4 * 3);
  std::iota(rgb.begin(), rgb.end(), 0);
  const std::array<ColourScale, 3> colours{{{256, 0}, {128, -10 * 256}, {2048, 128}}};
  Bytes output(3 * 2 * 2);
  crop_and_normalise(rgb, 4, {.left = 2, .top = 1, .width = 2, .height = 2}, colours, output);
  CHECK(output == Bytes{18, 0, 160, 21, 1, 184, 30, 5, 255, 33, 7, 255});
  CHECK_THROWS_AS(crop_and_normalise(rgb, 4, {3, 1, 2, 2}, colours, output), std::invalid_argument);
  CHECK_THROWS_AS(crop_and_normalise(rgb, 4, {2, 2, 2, 2}, colours, output), std::invalid_argument);
}

TEST_CASE("classes rank by distance, then by number") {
  CHECK(rank({}) == Ranking{});
  CHECK(rank({7}) == Ranking{0, 7, kNoClass, kNoClass});
  CHECK(rank({9, 5, 7, 3}) == Ranking{3, 3, 1, 5});
  CHECK(rank({3, 9, 5}) == Ranking{0, 3, 2, 5});
  CHECK(rank({8, 4, 4, 4}) == Ranking{1, 4, 2, 4});
  CHECK(rank({6, 6, 2}) == Ranking{2, 2, 0, 6});
}

}  // namespace
}  // namespace hydrate
