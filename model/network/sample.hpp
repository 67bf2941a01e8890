// One input of a network, as the user gives it.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "model/media/picture.hpp"
#include "model/network/network.hpp"

namespace hydrate {

using Floats = std::vector<float>;

// A picture at least as large as the frame, or the frame's own real values.
using Sample = std::variant<Picture, Floats>;

// The size to which images are scaled.
PhotoSize photo_size(const Network& network);

// The real values of tensor 0, from a row of numbers.
Floats scaled_input(const Network& network, Floats numbers);

// Tensor 0.
Bytes frame_of_sample(const Network& network, const Sample& sample);

// Grey values are repeated in each colour.
template <typename Value>
Picture picture_of(std::span<const Value> values, int width, int height) {
  Picture picture{width, height, Bytes(std::size_t{3} * width * height)};
  const std::size_t repeats = picture.rgb.size() / values.size();
  for (std::size_t i = 0; i < picture.rgb.size(); ++i)
    picture.rgb[i] = static_cast<std::uint8_t>(values[i / repeats]);
  return picture;
}

// The values that a tensor's bytes stand for.
Floats real_values(const Tensor& tensor, ByteView bytes);

// The reverse. Values beyond the tensor's range are clipped.
Bytes nearest_bytes(const Tensor& tensor, std::span<const float> values);

inline bool is_clipped(const Tensor& tensor, float value) {
  const float byte = value / tensor.step + static_cast<float>(tensor.zero_point);
  return byte < -0.5F || byte > 255.5F;
}

}  // namespace hydrate
