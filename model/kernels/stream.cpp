#include "model/kernels/stream.hpp"

#include <stdexcept>

#include "model/kernels/contract.hpp"

namespace hydrate {

void crop_and_normalise(ByteView rgb, int picture_width, const Region& region,
                        const std::array<ColourScale, 3>& colours, ByteSpan output) {
  expect_size("cropped frame", output.size(), std::int64_t{3} * region.width * region.height);
  if (region.left < 0 || region.top < 0 || region.left + region.width > picture_width ||
      std::int64_t{3} * picture_width * (region.top + region.height) > std::ssize(rgb)) {
    throw std::invalid_argument("the region to crop is not inside the picture");
  }
  std::array<std::array<std::uint8_t, 256>, 3> tables{};
  for (int colour = 0; colour < 3; ++colour) {
    for (int value = 0; value < 256; ++value) tables[colour][value] = normalise(value, colours[colour]);
  }
  std::uint8_t* to = output.data();
  for (std::int64_t y = region.top; y < region.top + region.height; ++y) {
    const std::uint8_t* from = rgb.data() + 3 * (y * picture_width + region.left);
    for (int x = 0; x < region.width; ++x) {
      for (const auto& table : tables) *to++ = table[*from++];
    }
  }
}

Ranking rank_classes(std::span<const std::uint32_t> distances) {
  Ranking ranking;
  for (std::uint32_t index = 0; index < distances.size(); ++index) {
    const std::uint32_t distance = distances[index];
    if (ranking.best == kNoClass || distance < ranking.best_distance) {
      ranking = {index, distance, ranking.best, ranking.best_distance};
    } else if (ranking.second == kNoClass || distance < ranking.second_distance) {
      ranking.second = index;
      ranking.second_distance = distance;
    }
  }
  return ranking;
}

}  // namespace hydrate
