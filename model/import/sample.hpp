// One input of a network, as the user gives it.
#pragma once

#include <variant>

#include "model/import/float_network.hpp"

namespace hydrate {

// A picture at least as large as the frame, or the frame's own real values.
using Sample = std::variant<Picture, Floats>;

// Tensor 0 of the quantised and of the float network.
Bytes frame_of_sample(const Network& network, const Sample& sample);
Floats float_frame_of_sample(const FloatNetwork& network, const Sample& sample);

// The values that a tensor's bytes stand for.
Floats real_values(const Tensor& tensor, ByteView bytes);

// The reverse. Values beyond the tensor's range are clipped.
Bytes nearest_bytes(const Tensor& tensor, std::span<const float> values);

inline bool is_clipped(const Tensor& tensor, float value) {
  const float byte = value / tensor.step + static_cast<float>(tensor.zero_point);
  return byte < -0.5F || byte > 255.5F;
}

}  // namespace hydrate
