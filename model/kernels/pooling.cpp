#include "model/kernels/pooling.hpp"

#include <algorithm>
#include <vector>

#include "model/kernels/contract.hpp"
#include "model/kernels/vectorised.hpp"

namespace hydrate {

namespace {

// Calls take(pixel) for each input pixel under one window, and gives the number of padding pixels there.
template <typename Take>
[[gnu::always_inline]] inline std::int64_t visit_window(const Geometry& geometry, const std::uint8_t* input,
                                                        int out_y, int out_x, const Take& take) {
  const Shape& in = geometry.input;
  const Window& window = geometry.window;
  const int top = out_y * window.stride_y - window.pad_top;
  const int left = out_x * window.stride_x - window.pad_left;
  std::int64_t padding = std::int64_t{window.height} * window.width;
  for (std::int64_t y = std::max(top, 0); y < std::min(top + window.height, in.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + window.width, in.width); ++x) {
      take(input + (y * in.width + x) * in.channels);
      --padding;
    }
  }
  return padding;
}

HYDRATE_VECTORISED void take_maxima(const Geometry& geometry, const std::uint8_t* input,
                                    std::uint8_t* output) {
  const int channels = geometry.input.channels;
  const std::uint8_t pad_value = geometry.pad_value;
  for (int y = 0; y < geometry.output.height; ++y) {
    for (int x = 0; x < geometry.output.width; ++x, output += channels) {
      std::fill_n(output, channels, 0);
      const auto take = [output, channels](const std::uint8_t* __restrict pixel) {
        for (int c = 0; c < channels; ++c) output[c] = std::max(output[c], pixel[c]);
      };
      if (visit_window(geometry, input, y, x, take) == 0) continue;
      for (int c = 0; c < channels; ++c) output[c] = std::max(output[c], pad_value);
    }
  }
}

HYDRATE_VECTORISED void take_averages(const Geometry& geometry, ChannelScale scale, OutputStage stage,
                                      const std::uint8_t* input, std::int32_t* sums, std::uint8_t* output) {
  const int channels = geometry.input.channels;
  const auto take = [sums, channels](const std::uint8_t* __restrict pixel) {
    for (int c = 0; c < channels; ++c) sums[c] += pixel[c];
  };
  for (int y = 0; y < geometry.output.height; ++y) {
    for (int x = 0; x < geometry.output.width; ++x, output += channels) {
      std::fill_n(sums, channels, 0);
      const auto padding = static_cast<int>(visit_window(geometry, input, y, x, take) * geometry.pad_value);
      for (int c = 0; c < channels; ++c) output[c] = requantise(sums[c] + padding, scale, stage);
    }
  }
}

void expect_sizes(const Geometry& geometry, ByteView input, ByteSpan output) {
  expect_size("pool's input", input.size(), geometry.input.elements());
  expect_size("pool's output", output.size(), geometry.output.pixels() * geometry.input.channels);
}

}  // namespace

void max_pool(const Geometry& geometry, ByteView input, ByteSpan output) {
  expect_sizes(geometry, input, output);
  take_maxima(geometry, input.data(), output.data());
}

void average_pool(const Geometry& geometry, const ChannelScale& scale, const OutputStage& stage,
                  ByteView input, ByteSpan output) {
  expect_sizes(geometry, input, output);
  std::vector<std::int32_t> sums(geometry.input.channels);
  take_averages(geometry, scale, stage, input.data(), sums.data(), output.data());
}

}  // namespace hydrate
