#include "model/import/equaliser.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/import/parallel.hpp"
#include "model/import/rounding.hpp"
#include "model/network/graph.hpp"

namespace hydrate {
namespace {

constexpr float kLargestGain = 32;
constexpr float kLevelling = 0.75F;  // 1 would level the peaks, and leave no room for unseen samples
constexpr std::size_t kSamplesAtOnce = 16;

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

// Sorts the tensors into groups that must share their gains. Those in the frame's group can have none.
class Groups {
 public:
  Groups(const FloatNetwork& network, TensorId kept)
      : outline_(network.outline), leaders_(outline_.layers.size() + 1) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (int index = 0; index < outline_.last_tensor(); ++index)
      add_layer(index, network.layers[index].weights);
    for (const TensorId id : outputs_of(outline_)) fix(id);
    fix(kept);
  }

  TensorId leader(TensorId id) const { return leaders_[id]; }

 private:
  int channels(TensorId id) const { return outline_.tensor(id).shape.channels; }

  void merge(TensorId a, TensorId b) {
    const auto [first, later] = std::minmax({leaders_[a], leaders_[b]});
    std::ranges::replace(leaders_, later, first);
  }

  void fix(TensorId id) { merge(0, id); }

  void share(TensorId a, TensorId b) {
    merge(a, b);
    if (channels(a) != channels(b)) fix(a);
  }

  // Only a convolution has a factor for each channel. Other layers pass their input's gains on, or take none.
  void add_layer(int index, const Matrix& weights) {
    const Layer& layer = outline_.layers[index];
    const TensorId output = index + 1;
    if (layer.kind > LayerKind::kMaxPool || (weights.columns > 1 && are_powers_of_two(weights))) {
      for (const TensorId id : tensors_read(layer)) fix(id);
      return fix(output);
    }
    if (layer.table) fix(output);
    if (outline_.geometry(layer).input.channels % channels(layer.input) != 0) fix(layer.input);
    if (layer.kind != LayerKind::kConvolution) share(layer.input, output);
    if (!layer.residual) return;
    if (layer.kind == LayerKind::kMultiply) return fix(*layer.residual);
    share(*layer.residual, output);
  }

  const Network& outline_;
  std::vector<TensorId> leaders_;  // the first tensor of each one's group
};

PerChannel choose_gains(const Network& outline, const Groups& groups, const PerChannel& peaks) {
  PerChannel gains = for_each_channel(outline, 1);
  for (TensorId id = 1; id < std::ssize(peaks); ++id) {
    if (groups.leader(id) == 0) continue;
    if (groups.leader(id) == id) std::ranges::fill(gains[id], kLargestGain);
    const float loudest = std::ranges::max(peaks[id]);
    for (std::size_t c = 0; c < peaks[id].size(); ++c) {
      float& gain = gains[groups.leader(id)][c];
      if (peaks[id][c] > 0) gain = std::min(gain, std::pow(loudest / peaks[id][c], kLevelling));
    }
  }
  for (TensorId id = 1; id < std::ssize(gains); ++id) {
    if (groups.leader(id) != 0) gains[id] = gains[groups.leader(id)];
  }
  return gains;
}

}  // namespace

PerChannel measure_peaks(const FloatNetwork& network, std::span<const Sample> samples,
                         const Progress& progress) {
  const PerChannel zeros = for_each_channel(network.outline, 0);
  PerChannel peaks = zeros;
  for (std::size_t first = 0; first < samples.size(); first += kSamplesAtOnce) {
    std::vector<PerChannel> batch(std::min(kSamplesAtOnce, samples.size() - first), zeros);
    parallel_for(std::ssize(batch), [&](std::int64_t i) {
      raise_peaks(float_tensors(network, float_frame_of_sample(network, samples[first + i])), batch[i]);
    });
    for (const PerChannel& one : batch) raise_peaks(one, peaks);
    progress("measuring channels", static_cast<std::int64_t>(first + batch.size()), std::ssize(samples));
  }
  return peaks;
}

void apply_gains(const Geometry& geometry, const Floats& input_gains, const Floats& output_gains,
                 Affine& affine) {
  const int inputs = geometry.input.channels / geometry.groups;
  const int outputs = geometry.output.channels / geometry.groups;
  for (int out = 0; out < affine.weights.rows; ++out) {
    affine.bias[out] *= output_gains[out];
    for (int i = 0; i < affine.weights.columns; ++i) {
      const int channel = out / outputs * inputs + i % inputs;
      affine.weights[out][i] *= output_gains[out] / input_gains[channel % input_gains.size()];
    }
  }
}

void equalise_channels(FloatNetwork& network, std::span<const Sample> samples, TensorId kept,
                       const Progress& progress) {
  const Network& outline = network.outline;
  const PerChannel gains =
      choose_gains(outline, Groups(network, kept), measure_peaks(network, samples, progress));
  for (int index = 0; const Layer& layer : outline.layers) {
    if (layer.kind == LayerKind::kConvolution)
      apply_gains(outline.geometry(layer), gains[layer.input], gains[index + 1], network.layers[index]);
    ++index;
  }
}

}  // namespace hydrate
