#include "model/kernels/grouped_convolution.hpp"

#include <algorithm>

#include "model/kernels/contract.hpp"
#include "model/kernels/parallel.hpp"
#include "model/kernels/vectorised.hpp"
#include "model/kernels/window_taps.hpp"

namespace hydrate {
namespace {

HYDRATE_VECTORISED void add_tap(const Geometry& layer, const std::uint8_t* __restrict pixel,
                                const std::int8_t* __restrict weights, std::int32_t* __restrict sums) {
  const int groups = layer.groups;
  const int inputs = layer.input.channels / groups;
  const int outputs = layer.output.channels / groups;
  if (inputs == 1 && outputs == 1) {
    for (int c = 0; c < groups; ++c) sums[c] += weights[c] * pixel[c];
    return;
  }
  for (int group = 0; group < groups; ++group, pixel += inputs) {
    for (int output = 0; output < outputs; ++output, weights += inputs, ++sums) {
      for (int c = 0; c < inputs; ++c) *sums += weights[c] * pixel[c];
    }
  }
}

}  // namespace

GroupedConvolution::GroupedConvolution(const Geometry& geometry, std::span<const std::int8_t> weights)
    : layer_(geometry), padding_(geometry.input.channels, geometry.pad_value) {
  const std::int64_t inputs = geometry.input.channels / geometry.groups;
  for (std::int64_t first = 0; first < geometry.weights_per_output(); first += inputs) {
    for (int output = 0; output < geometry.output.channels; ++output) {
      const auto run = weights.subspan(output * geometry.weights_per_output() + first, inputs);
      weights_.insert(weights_.end(), run.begin(), run.end());
    }
  }
}

void GroupedConvolution::accumulate(ByteView input, std::span<std::int32_t> sums) const {
  expect_size("convolution's input", input.size(), layer_.input.elements());
  const Shape& out = layer_.output;
  const std::int64_t tap_weights = std::int64_t{out.channels} * (layer_.input.channels / layer_.groups);
  for_each_task(out.height, [&](std::int64_t row) {
    for (std::int64_t pixel = row * out.width; pixel < (row + 1) * out.width; ++pixel) {
      std::int32_t* own = &sums[pixel * out.channels];
      std::fill_n(own, out.channels, 0);
      for_each_tap(layer_, pixel, [&](std::int64_t tap, std::int64_t offset) {
        add_tap(layer_, offset < 0 ? padding_.data() : &input[offset], &weights_[tap * tap_weights], own);
      });
    }
  });
}

}  // namespace hydrate
