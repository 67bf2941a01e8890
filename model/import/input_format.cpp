#include "model/import/input_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/base/error.hpp"

namespace hydrate {
namespace {

constexpr int kSmallestCutFrame = 96;  // networks for smaller pictures, such as CIFAR's, see them whole
constexpr double kLargestFactor = 1e6;

std::array<double, 3> per_colour(const char* option, const std::vector<double>& given, int channels,
                                 double neutral, double least) {
  if (given.size() > 1 && std::ssize(given) != channels)
    refuse("{}: has {} values, but the network's pictures have {}", option, given.size(),
           channels == 1 ? "one colour" : "three colours");
  std::array<double, 3> values{neutral, neutral, neutral};
  for (std::size_t c = 0; c < values.size() && !given.empty(); ++c) {
    values[c] = given[c % given.size()];
    if (!(values[c] >= least && values[c] <= kLargestFactor))
      refuse("{}: must be from {:g} to {:g}, not {}", option, least, kLargestFactor, values[c]);
  }
  return values;
}

void choose_colours(const InputChoices& choices, int channels, InputFormat& input) {
  const double scale =
      per_colour("--input-scale", {choices.scale.value_or(1)}, channels, 1, 1 / kLargestFactor)[0];
  input.mean = per_colour("--mean", choices.mean, channels, 0, -scale);
  input.spread = per_colour("--std", choices.spread, channels, 1, 1 / kLargestFactor);
  for (int c = 0; c < 3; ++c) {
    if (input.mean[c] > scale) {
      refuse("--mean: {} is brighter than white, which is {}; for colours up to 255 add --input-scale 255",
             input.mean[c], scale);
    }
    input.mean[c] /= scale;
    input.spread[c] /= scale;
  }
}

PhotoSize photo_of_side(const Shape& frame, int side) {
  const std::int64_t least = std::min(frame.width, frame.height);
  if (side < least || side > 2 * least)
    refuse("--photo: must be from the frame's {} pixels to twice that, not {}", least, side);
  const auto scaled = [&](int length) { return static_cast<int>(length * std::int64_t{side} / least); };
  return {scaled(frame.width), scaled(frame.height)};
}

}  // namespace

void settle_input(FloatNetwork& network, const InputChoices& choices) {
  Network& outline = network.outline;
  const Shape& frame = outline.frame.shape;
  if (!outline.takes_pictures) {
    if (!choices.has_colours() && !choices.photo_side) return;
    refuse("{}: takes rows of numbers as they are, so --mean, --std, --input-scale and --photo do not apply",
           outline.name);
  }
  if (choices.has_colours() || (network.input.is_assumed && frame.channels == 1))
    choose_colours(choices, frame.channels, network.input);
  if (choices.has_colours()) network.input.is_assumed = false;
  if (choices.photo_side) outline.photo = photo_of_side(frame, *choices.photo_side);
  if (!outline.photo && frame.channels == 3 && std::min(frame.width, frame.height) >= kSmallestCutFrame)
    outline.photo = usual_photo_size(frame);
}

std::string describe_colours(const InputFormat& input, int channels) {
  return fmt::format("mean {:.4g}, std {:.4g}", fmt::join(std::span(input.mean).first(channels), " "),
                     fmt::join(std::span(input.spread).first(channels), " "));
}

}  // namespace hydrate
