// How a picture becomes a network's input, where its file does not say.
#pragma once

#include <optional>
#include <vector>

#include "model/import/float_network.hpp"

namespace hydrate {

// 256 for 224, as ImageNet networks are tested.
constexpr PhotoSize usual_photo_size(const Shape& frame) {
  return {frame.width * 8 / 7, frame.height * 8 / 7};
}

// A colour from 0 to 1 becomes (scale x colour - mean) / spread. If any of these three is given, the others
// change nothing.
struct InputChoices {
  std::vector<double> mean, spread;  // one value, or one for each colour
  std::optional<double> scale;
  std::optional<int> photo_side;  // the shorter

  bool has_colours() const { return !mean.empty() || !spread.empty() || scale; }
};

// What is neither chosen nor known is assumed: ImageNet's values for colour, and 0 to 1 for grey.
void settle_input(FloatNetwork& network, const InputChoices& choices = {});

// In words: "mean 0.485 0.456 0.406, std 0.229 0.224 0.225".
std::string describe_colours(const InputFormat& input, int channels);

}  // namespace hydrate
