#include "model/import/equaliser.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/import/parallel.hpp"

namespace hydrate {
namespace {

constexpr float kLargestGain = 32;
constexpr float kLevelling = 0.75F;  // 1 would level the peaks, and leave no room for unseen pictures
constexpr std::size_t kPicturesAtOnce = 16;

using PerChannel = std::vector<std::vector<float>>;  // [tensor][channel]

PerChannel for_each_channel(const Network& outline, float value) {
  PerChannel values(outline.layers.size() + 1);
  for (TensorId id = 0; id < std::ssize(values); ++id)
    values[id].assign(outline.tensor(id).shape.channels, value);
  return values;
}

// Raises each channel's peak to the largest size among its values, which are one or more whole pixels.
void raise_peaks(const PerChannel& values, PerChannel& peaks) {
  for (std::size_t id = 0; id < peaks.size(); ++id) {
    std::vector<float>& peak = peaks[id];
    for (std::size_t pixel = 0; pixel < values[id].size(); pixel += peak.size()) {
      for (std::size_t c = 0; c < peak.size(); ++c)
        peak[c] = std::max(peak[c], std::abs(values[id][pixel + c]));
    }
  }
}

PerChannel measure_peaks(const FloatNetwork& network, std::span<const Picture> pictures,
                         const Progress& progress) {
  const PerChannel zeros = for_each_channel(network.outline, 0);
  PerChannel peaks = zeros;
  for (std::size_t first = 0; first < pictures.size(); first += kPicturesAtOnce) {
    std::vector<PerChannel> batch(std::min(kPicturesAtOnce, pictures.size() - first), zeros);
    parallel_for(std::ssize(batch),
                 [&](std::int64_t i) { raise_peaks(float_tensors(network, pictures[first + i]), batch[i]); });
    for (const PerChannel& one : batch) raise_peaks(one, peaks);
    progress("measuring channels", static_cast<std::int64_t>(first + batch.size()), std::ssize(pictures));
  }
  return peaks;
}

// Pools and residual additions have no factor per channel, so the tensors that they join must share their
// gains. Gives the first tensor of each one's group.
std::vector<TensorId> group_leaders(const Network& outline) {
  std::vector<TensorId> leaders{0};
  for (const Layer& layer : outline.layers) {
    const auto joined = layer.kind == LayerKind::kConvolution ? layer.residual : layer.input;
    leaders.push_back(joined ? leaders[*joined] : static_cast<TensorId>(leaders.size()));
  }
  return leaders;
}

PerChannel choose_gains(const Network& outline, const PerChannel& peaks) {
  const std::vector<TensorId> leaders = group_leaders(outline);
  PerChannel gains = for_each_channel(outline, kLargestGain);
  for (std::size_t id = 0; id < peaks.size(); ++id) {
    const float loudest = *std::max_element(peaks[id].begin(), peaks[id].end());
    const bool is_fixed =
        leaders[id] == leaders.front() || leaders[id] == leaders.back();  // frame and features
    for (std::size_t c = 0; c < peaks[id].size(); ++c) {
      float& gain = gains[leaders[id]][c];
      if (is_fixed) gain = 1;
      if (peaks[id][c] > 0) gain = std::min(gain, std::pow(loudest / peaks[id][c], kLevelling));
    }
  }
  for (std::size_t id = 0; id < gains.size(); ++id) gains[id] = gains[leaders[id]];
  return gains;
}

}  // namespace

void equalise_channels(FloatNetwork& network, std::span<const Picture> pictures, const Progress& progress) {
  const PerChannel gains = choose_gains(network.outline, measure_peaks(network, pictures, progress));
  for (std::size_t index = 0; index < network.layers.size(); ++index) {
    auto& [weights, bias] = network.layers[index];
    const std::vector<float>& input_gains = gains[network.outline.layers[index].input];
    for (int out = 0; out < weights.rows; ++out) {
      const float gain = gains[index + 1][out];
      bias[out] *= gain;
      for (int i = 0; i < weights.columns; ++i) weights[out][i] *= gain / input_gains[i % input_gains.size()];
    }
  }
}

}  // namespace hydrate
