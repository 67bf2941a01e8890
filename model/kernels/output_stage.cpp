#include "model/kernels/output_stage.hpp"

#include <algorithm>
#include <array>

#include "model/kernels/vectorised.hpp"

namespace hydrate {

namespace {

constexpr int kGroup = 256;  // channels whose scales are unpacked together

HYDRATE_VECTORISED void requantise_group(SumBlock block, const ChannelScale* scales, int channels,
                                         OutputStage stage, const std::uint8_t* residual,
                                         std::uint8_t* output) {
  alignas(64) std::array<std::uint32_t, kGroup> bias;
  alignas(64) std::array<std::int32_t, kGroup> shift;
  alignas(64) std::array<std::int32_t, kGroup> multiplier;
  for (int c = 0; c < channels; ++c) {
    bias[c] = scales[c].bias;
    shift[c] = scales[c].shift;
    multiplier[c] = scales[c].multiplier;
  }
  // All of requantise()'s terms that no sum or residual byte changes.
  const std::int32_t constant = (1 << (kOutputFractionBits - 1)) + (stage.zero_point << kOutputFractionBits) -
                                stage.residual_zero_point * stage.residual_multiplier;
  const std::int32_t lowest = stage.lowest;
  const auto finish = [&](std::int32_t sum, int c, std::int32_t added) {
    const std::int32_t shifted = static_cast<std::int32_t>(sum + bias[c]) >> shift[c];
    const std::int32_t narrow = std::min(std::max(shifted, -32768), 32767);
    const std::int32_t steps = (narrow * multiplier[c] + added + constant) >> kOutputFractionBits;
    return static_cast<std::uint8_t>(std::min(std::max(steps, lowest), 255));
  };
  for (std::int64_t pixel = 0; pixel < block.pixels; ++pixel) {
    const std::int32_t* sums = block.sums + pixel * block.sum_pitch;
    std::uint8_t* to = output + pixel * block.output_pitch;
    if (residual == nullptr) {
#pragma omp simd
      for (int c = 0; c < channels; ++c) to[c] = finish(sums[c], c, 0);
    } else {
      const std::uint8_t* from = residual + pixel * block.output_pitch;
#pragma omp simd
      for (int c = 0; c < channels; ++c) to[c] = finish(sums[c], c, from[c] * stage.residual_multiplier);
    }
  }
}

}  // namespace

void requantise_block(const SumBlock& block, std::span<const ChannelScale> scales, const OutputStage& stage,
                      const std::uint8_t* residual, std::uint8_t* output) {
  const int channels = static_cast<int>(scales.size());
  for (int first = 0; first < channels; first += kGroup) {
    SumBlock group = block;
    group.sums += first;
    requantise_group(group, &scales[first], std::min(kGroup, channels - first), stage,
                     residual != nullptr ? residual + first : nullptr, output + first);
  }
}

}  // namespace hydrate
