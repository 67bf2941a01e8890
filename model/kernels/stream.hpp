// The kernels before and after the networks: the pre-processor's, and the post-processor's.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "model/base/numbers.hpp"
#include "model/kernels/arithmetic.hpp"

namespace hydrate {

struct Region {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
};

// Cuts the region from an RGB picture of the given width, and normalises it.
void crop_and_normalise(ByteView rgb, int picture_width, const Region& region,
                        const std::array<ColourScale, 3>& colours, ByteSpan output);

constexpr std::uint32_t kNoClass = 0xFFFFFFFF;

// The two nearest classes, with their distances summed over the window. Without a second class,
// its number and distance are kNoClass.
struct Ranking {
  std::uint32_t best = kNoClass;
  std::uint32_t best_distance = kNoClass;
  std::uint32_t second = kNoClass;
  std::uint32_t second_distance = kNoClass;
  bool operator==(const Ranking&) const = default;
};

// Of equal distances, the lower class number ranks first.
Ranking rank_classes(std::span<const std::uint32_t> distances);

}  // namespace hydrate
