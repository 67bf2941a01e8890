#include "model/kernels/float_convolution.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "model/kernels/contract.hpp"
#include "model/kernels/output_stage.hpp"
#include "model/kernels/parallel.hpp"
#include "model/kernels/scratch.hpp"
#include "model/kernels/vectorised.hpp"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace hydrate {
namespace {

constexpr int kBlock = 16;  // output channels that are computed side by side
constexpr int kOctet = 8;   // lanes in the narrowest unit
constexpr int kMostOctets = 1024 / kOctet;
constexpr int kFractionBits = 16;  // of the accumulator
constexpr std::int64_t kTaskPixels = 32;
constexpr std::int64_t kTaskChannels = 256;

// The lanes take subnormal numbers as zero. Other hosts than x86-64 keep them, which no network can notice:
// its values are whole numbers.
class WithoutSubnormals {
#ifdef __x86_64__
 public:
  WithoutSubnormals() { _mm_setcsr(before_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~WithoutSubnormals() { _mm_setcsr(before_); }
  WithoutSubnormals(const WithoutSubnormals&) = delete;
  WithoutSubnormals& operator=(const WithoutSubnormals&) = delete;

 private:
  unsigned before_ = _mm_getcsr();
#endif
};

std::int64_t to_fixed_point(float step) {
  constexpr float kLimit = 0x1p31F;
  constexpr std::int64_t kLargest = (std::int64_t{1} << (31 + kFractionBits)) - 1;
  const bool fits = std::abs(step) < kLimit;
  const auto fixed = static_cast<std::int64_t>((fits ? step : 0) * (1 << kFractionBits));
  return fits ? fixed : step < 0 ? -kLargest : kLargest;
}

// One pixel's sums for a block of channels. Lanes beyond a step's octets add zeros, so the tree leaves them
// out.
HYDRATE_VECTORISED void sum_block(const float* patch, const float* weights, std::span<const int> steps,
                                  std::int32_t* sums) {
  alignas(64) std::array<std::array<float, kBlock>, kMostOctets> nodes;
  alignas(64) std::array<std::uint64_t, kBlock> totals;
  totals.fill(1U << (kFractionBits - 1));
  for (const int octets : steps) {
    for (int octet = 0; octet < octets; ++octet, patch += kOctet, weights += kOctet * kBlock) {
#pragma omp simd
      for (int c = 0; c < kBlock; ++c) {
        const auto pair = [&](int lane) {
          return patch[lane] * weights[lane * kBlock + c] +
                 patch[lane + 1] * weights[(lane + 1) * kBlock + c];
        };
        nodes[octet][c] = (pair(0) + pair(2)) + (pair(4) + pair(6));
      }
    }
    for (int apart = 1; apart < octets; apart *= 2) {
      for (int left = 0; left + apart < octets; left += 2 * apart) {
#pragma omp simd
        for (int c = 0; c < kBlock; ++c) nodes[left][c] += nodes[left + apart][c];
      }
    }
#pragma omp simd
    for (int c = 0; c < kBlock; ++c) totals[c] += to_fixed_point(nodes[0][c]);
  }
  for (int c = 0; c < kBlock; ++c) sums[c] = static_cast<std::int32_t>(totals[c] >> kFractionBits);
}

}  // namespace

FloatConvolution::FloatConvolution(const Geometry& geometry, int lanes, std::span<const float> weights)
    : layer_(geometry),
      span_(std::int64_t{geometry.window.width} * geometry.input.channels),
      pitch_(round_up(span_, kOctet)) {
  const std::int64_t rows = geometry.window.height;
  const std::int64_t channels = geometry.output.channels;
  expect_size("convolution's weights", weights.size(), channels * rows * span_);
  for (int row = 0; row < rows; ++row) {
    for (std::int64_t left = pitch_; left > 0; left -= lanes)
      steps_.push_back(static_cast<int>(std::min<std::int64_t>(left, lanes)) / kOctet);
  }
  weights_.resize(round_up(channels, kBlock) * rows * pitch_);
  for (std::int64_t channel = 0; channel < channels; ++channel) {
    for (int row = 0; row < rows; ++row) {
      const float* from = &weights[(channel * rows + row) * span_];
      float* to = &weights_[(channel / kBlock * rows + row) * pitch_ * kBlock + channel % kBlock];
      for (std::int64_t index = 0; index < span_; ++index) to[index * kBlock] = from[index];
    }
  }
}

// Copies the inputs under a pixel's window, with their padding, and zeros behind each kernel row.
void FloatConvolution::gather(ByteView input, std::int64_t pixel, float* patch) const {
  const auto& [in, out, window, pad_value, groups] = layer_;
  const std::int64_t top = pixel / out.width * window.stride_y - window.pad_top;
  const std::int64_t left = (pixel % out.width * window.stride_x - window.pad_left) * in.channels;
  const std::int64_t row_length = std::int64_t{in.width} * in.channels;
  const std::int64_t first = std::max<std::int64_t>(left, 0);
  const std::int64_t inside = std::min(left + span_, row_length) - first;
  for (std::int64_t y = top; y < top + window.height; ++y, patch += pitch_) {
    std::fill(std::fill_n(patch, span_, pad_value), patch + pitch_, 0);
    if (y < 0 || y >= in.height || inside <= 0) continue;
    std::memcpy(patch + (first - left), &input[(y * row_length + first) * sizeof(float)],
                inside * sizeof(float));
  }
}

void FloatConvolution::accumulate(ByteView input, std::span<std::int32_t> sums) const {
  const Shape& out = layer_.output;
  expect_size("convolution's input", input.size() / sizeof(float), layer_.input.elements());
  expect_size("convolution's sums", sums.size(), out.elements());
  const std::int64_t depth = layer_.window.height * pitch_;
  const std::int64_t tiles = ceil_div(out.pixels(), kTaskPixels);
  for_each_task(static_cast<int>(tiles * ceil_div(out.channels, kTaskChannels)), [&](int task) {
    [[maybe_unused]] const WithoutSubnormals flushing;
    const std::int64_t first_pixel = task % tiles * kTaskPixels;
    const std::int64_t pixels = std::min(kTaskPixels, out.pixels() - first_pixel);
    thread_local Scratch<float> scratch;
    float* patches = scratch.take(pixels * depth);
    for (int pixel = 0; pixel < pixels; ++pixel) gather(input, first_pixel + pixel, patches + pixel * depth);

    const std::int64_t first_channel = task / tiles * kTaskChannels;
    const std::int64_t end = std::min<std::int64_t>(first_channel + kTaskChannels, out.channels);
    for (std::int64_t channel = first_channel; channel < end; channel += kBlock) {
      for (int pixel = 0; pixel < pixels; ++pixel) {
        std::array<std::int32_t, kBlock> block{};
        sum_block(patches + pixel * depth, &weights_[channel * depth], steps_, block.data());
        std::copy_n(block.begin(), std::min<std::int64_t>(kBlock, end - channel),
                    &sums[(first_pixel + pixel) * out.channels + channel]);
      }
    }
  });
}

void FloatConvolution::run(ByteView input, std::span<const ChannelScale> scales, const OutputStage& stage,
                           ByteView residual, ByteSpan output) const {
  const Shape& out = layer_.output;
  expect_size("convolution's scales", scales.size(), out.channels);
  expect_size("convolution's output", output.size(), out.elements());
  if (!residual.empty()) expect_size("convolution's residual", residual.size(), out.elements());
  std::vector<std::int32_t> sums(out.elements());
  accumulate(input, sums);
  requantise_block({sums.data(), out.channels, out.pixels(), out.channels}, scales, stage,
                   residual.empty() ? nullptr : residual.data(), output.data());
}

}  // namespace hydrate
