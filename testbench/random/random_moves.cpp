#include "testbench/random/random_moves.hpp"

#include <array>

namespace hydrate {
namespace {

enum class Pattern { kKept, kSliced, kStretched, kPadded, kShuffled, kScattered };

std::vector<int> random_axis(Dice& dice, int length, int pitch) {
  const auto pattern = dice.one_in(3) ? Pattern::kKept : static_cast<Pattern>(dice.between(1, 5));
  const int factor = dice.between(2, 3);
  std::vector<int> places;
  const auto take = [&](int first, int step, int times) {
    for (int index = first; index < length; index += step) places.insert(places.end(), times, index * pitch);
  };
  if (pattern == Pattern::kSliced) {
    take(dice.below(length), factor - 1, 1);
  } else if (pattern == Pattern::kShuffled) {
    for (int first = 0; first < factor; ++first) take(first, factor, 1);
  } else if (pattern == Pattern::kScattered) {
    for (int left = dice.between(1, 4); left > 0; --left) places.push_back(dice.below(length) * pitch);
  } else {
    take(0, 1, pattern == Pattern::kStretched ? factor : 1);
  }
  if (pattern == Pattern::kPadded) {
    places.insert(places.begin(), dice.below(3), Sources::kPadding);
    places.insert(places.end(), dice.below(3), Sources::kPadding);
  }
  return places;
}

}  // namespace

Sources random_sources(Dice& dice, const Shape& input) {
  std::array axes{random_axis(dice, input.height, input.width * input.channels),
                  random_axis(dice, input.width, input.channels), random_axis(dice, input.channels, 1)};
  if (dice.one_in(3)) std::swap(axes[2], axes[dice.below(2)]);
  if (dice.one_in(4)) std::swap(axes[0], axes[1]);
  return {axes[0], axes[1], axes[2]};
}

}  // namespace hydrate
