#include "model/network/sample.hpp"

#include <algorithm>
#include <cmath>

#include "model/network/evaluation.hpp"

namespace hydrate {

PhotoSize photo_size(const Network& network) {
  return network.photo.value_or(PhotoSize{network.frame.shape.width, network.frame.shape.height});
}

Floats scaled_input(const Network& network, Floats numbers) {
  const std::vector<InputScale>& scales = network.input_scaling;
  for (std::size_t i = 0; i < numbers.size() && !scales.empty(); ++i)
    numbers[i] = numbers[i] * scales[i % scales.size()].gain + scales[i % scales.size()].offset;
  return numbers;
}

Bytes frame_of_sample(const Network& network, const Sample& sample) {
  if (const auto* picture = std::get_if<Picture>(&sample)) return frame_of(network, *picture);
  return nearest_bytes(network.frame, scaled_input(network, std::get<Floats>(sample)));
}

Floats real_values(const Tensor& tensor, ByteView bytes) {
  Floats values(bytes.size());
  std::ranges::transform(bytes, values.begin(), [&](int byte) {
    return tensor.step * static_cast<float>(byte - tensor.zero_point);
  });
  return values;
}

Bytes nearest_bytes(const Tensor& tensor, std::span<const float> values) {
  Bytes bytes(values.size());
  std::ranges::transform(values, bytes.begin(), [&](float value) {
    const float steps = std::isnan(value) ? 0 : std::round(value / tensor.step);
    return static_cast<std::uint8_t>(
        std::clamp<float>(steps + static_cast<float>(tensor.zero_point), 0, 255));
  });
  return bytes;
}

}  // namespace hydrate
