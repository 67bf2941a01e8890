#include "model/kernels/pooling.hpp"

#include <algorithm>

#include "model/kernels/contract.hpp"
#include "model/kernels/vectorised.hpp"
#include "model/kernels/window_taps.hpp"

namespace hydrate {

namespace {

template <typename Value, typename Combine>
[[gnu::always_inline]] inline void pool(const Geometry& geometry, ByteView input, std::span<Value> output,
                                        const Combine& combine) {
  const int channels = geometry.input.channels;
  const Bytes padding(channels, geometry.pad_value);
  for (std::int64_t pixel = 0; pixel < geometry.output.pixels(); ++pixel) {
    Value* __restrict own = &output[pixel * channels];
    std::fill_n(own, channels, 0);
    for_each_tap(
        geometry, pixel, [&](std::int64_t /*tap*/, std::int64_t offset) __attribute__((always_inline)) {
          const std::uint8_t* __restrict values = offset < 0 ? padding.data() : &input[offset];
          for (int c = 0, count = channels; c < count; ++c) own[c] = combine(own[c], values[c]);
        });
  }
}

HYDRATE_VECTORISED void take_maxima(const Geometry& geometry, ByteView input, ByteSpan output) {
  pool(geometry, input, output, [](std::uint8_t most, std::uint8_t value) { return std::max(most, value); });
}

HYDRATE_VECTORISED void take_sums(const Geometry& geometry, ByteView input, std::span<std::int32_t> sums) {
  pool(geometry, input, sums, [](std::int32_t sum, std::uint8_t value) { return sum + value; });
}

void expect_sizes(const Geometry& geometry, std::size_t inputs, std::size_t outputs) {
  expect_size("pool's input", inputs, geometry.input.elements());
  expect_size("pool's output", outputs, geometry.output.pixels() * geometry.input.channels);
}

}  // namespace

void max_pool(const Geometry& geometry, ByteView input, ByteSpan output) {
  expect_sizes(geometry, input.size(), output.size());
  take_maxima(geometry, input, output);
}

void sum_pool(const Geometry& geometry, ByteView input, std::span<std::int32_t> sums) {
  expect_sizes(geometry, input.size(), sums.size());
  take_sums(geometry, input, sums);
}

}  // namespace hydrate
