#include "testbench/random/random_values.hpp"

#include <cmath>
#include <limits>

#include "model/network/evaluation.hpp"
#include "model/network/graph.hpp"
#include "model/network/scaling.hpp"
#include "testbench/random/dice.hpp"

namespace hydrate {
namespace {

using Sums = std::vector<std::int32_t>;

class ValueDrawer {
 public:
  ValueDrawer(std::uint32_t seed, Network& network, bool pruned)
      : dice_(seed, Topic::kValues), network_(network), pruned_(pruned), extreme_(dice_.one_in(4)) {}

  void draw(std::span<const Picture> samples) {
    draw_colours();
    for (const Picture& picture : samples) tensors_.push_back({frame_of(network_, picture)});
    for (int index = 0; index < network_.last_tensor(); ++index) draw_layer(index);
    std::vector<Bytes> inputs;
    inputs.reserve(tensors_.size());
    for (const auto& tensors : tensors_) inputs.push_back(tensors.back());
    for (LstmLayer& layer : network_.lstm) inputs = draw_lstm(layer, inputs);
    draw_classifier();
  }

 private:
  bool goes_to_extremes() { return extreme_ && dice_.one_in(3); }

  // Of any magnitude that so many bits hold, with a sign.
  std::int32_t any_signed(int bits) {
    const int magnitude = dice_.size(0, (1 << std::min(bits - 1, 30)) - 1);
    const int value = bits == 32 && dice_.one_in(3) ? std::numeric_limits<int>::max() - magnitude : magnitude;
    return dice_.one_in(2) ? value : -value - 1;
  }

  ChannelScale any_scale() {
    return {any_signed(32), static_cast<std::int16_t>(any_signed(16)),
            static_cast<std::uint8_t>(dice_.size(0, 31))};
  }

  std::uint8_t draw_zero_point() {
    return dice_.pick<std::uint8_t>({0, 128, 255, dice_.byte(), dice_.byte()});
  }

  void draw_colours() {
    network_.frame.zero_point = draw_zero_point();
    for (ColourScale& colour : network_.colours) {
      colour.gain = dice_.between(128, 400);
      colour.offset = 128 * (256 - colour.gain) + dice_.between(-8000, 8000);
      if (goes_to_extremes()) colour = {dice_.size(0, 4095), any_signed(21)};
    }
  }

  std::vector<std::int8_t> draw_weights(std::int64_t count) {
    if (!goes_to_extremes()) return dice_.weights(count);
    return std::vector(count, dice_.pick<std::int8_t>({kLargestWeight, -kLargestWeight}));
  }

  // Scales that put each channel's outputs about `centre` steps above the zero point, and `spread` apart.
  std::vector<ChannelScale> fitted_scales(const Sums& sums, int channels, int centre, int spread) {
    seeding::Moments moments(channels);
    moments.add(sums);
    const double deviation = std::max(std::sqrt(moments.mean_variance()), 1.0);
    std::vector<ChannelScale> scales;
    for (int channel = 0; channel < channels; ++channel) {
      const double gain = (dice_.one_in(4) ? -1 : 1) * std::min(spread / deviation, 1.9);
      const double offset = centre + dice_.around_zero(spread) - gain * moments.mean(channel);
      scales.push_back(goes_to_extremes() ? any_scale() : channel_scale(gain, offset));
    }
    return scales;
  }

  static Sums sums_of(const Convolution& kernel, ByteView input, std::int64_t outputs, Sums sums) {
    sums.resize(sums.size() + outputs);
    kernel.accumulate(input, std::span(sums).last(outputs));
    return sums;
  }

  Sums sample_sums(const Layer& layer) const {
    std::optional<Convolution> kernel;
    Sums sums;
    for (const auto& tensors : tensors_) {
      const Sums more = hydrate::sums_of(network_, layer, tensors, kernel);
      sums.insert(sums.end(), more.begin(), more.end());
    }
    return sums;
  }

  void draw_filters(Layer& layer) {
    layer.weights = draw_weights(weight_count(network_, layer));
    if (!pruned_ || network_.geometry(layer).input.channels / layer.groups % 4 != 0) return;
    for (std::size_t quad = 0; quad < layer.weights.size(); quad += 4) {
      const int lane = dice_.below(4);
      layer.weights[quad + lane] = 0;
      layer.weights[quad + (lane + dice_.between(1, 3)) % 4] = 0;
    }
  }

  void draw_layer(int index) {
    Layer& layer = network_.layers[index];
    const TensorId owner = owners_[index + 1];
    layer.output.zero_point = owner <= index ? network_.tensor(owner).zero_point : draw_zero_point();
    if (layer.kind == LayerKind::kConstant) layer.values = dice_.bytes(layer.output.shape.elements());
    if (layer.has_output_stage()) {
      const int channels = layer.kind == LayerKind::kConvolution ? layer.output.shape.channels : 1;
      if (layer.table) layer.table = {1, draw_zero_point(), dice_.bytes(256)};
      const int zero_point = network_.output_stage(layer).zero_point;
      layer.relu = zero_point < 160 ? dice_.one_in(2) : goes_to_extremes();
      if (layer.kind == LayerKind::kConvolution) draw_filters(layer);
      int centre = 128 - (layer.relu ? zero_point / 2 : zero_point);
      if (layer.residual && layer.kind != LayerKind::kMultiply) {
        layer.residual_multiplier = goes_to_extremes() ? dice_.size(0, (1 << kResidualMultiplierBits) - 1)
                                                       : dice_.between(2000, 20000);
        const int typical = 128 - network_.tensor(*layer.residual).zero_point;
        centre -= typical * layer.residual_multiplier >> kOutputFractionBits;
      }
      layer.scales = fitted_scales(sample_sums(layer), channels, centre, dice_.between(20, 60));
      while (std::ssize(layer.scales) < scale_count(layer)) {  // for each number of inputs
        layer.scales.push_back(layer.scales.front());
        layer.scales.back().bias ^= dice_.below(64);
      }
    }
    std::optional<Convolution> kernel;
    for (auto& tensors : tensors_) tensors.push_back(evaluate(network_, layer, tensors, kernel));
  }

  // With its gates held open, a cell grows each step until it is clamped.
  void drive_cells(LstmLayer& layer) {
    const ChannelScale highest{1 << 30, 1 << 10, 0};
    const ChannelScale lowest{-(1 << 30), 1 << 10, 0};
    for (int unit = 0; unit < layer.hidden; ++unit) {
      if (dice_.one_in(2)) continue;
      const auto gates = std::span(layer.scales).subspan(kGates * unit);
      gates[0] = gates[1] = highest;
      if (!dice_.one_in(4)) gates[2] = dice_.one_in(2) ? highest : lowest;
    }
  }

  std::vector<Bytes> draw_lstm(LstmLayer& layer, const std::vector<Bytes>& inputs) {
    const int rows = kGates * layer.hidden;
    layer.weights = draw_weights(std::int64_t{rows} * (layer.inputs + layer.hidden));
    const Convolution kernel = lstm_kernel(layer);
    Sums sums;
    for (Bytes operand : inputs) {
      for (int unit = 0; unit < layer.hidden; ++unit) operand.push_back(dice_.between(96, 160));
      sums = sums_of(kernel, operand, rows, std::move(sums));
    }
    layer.scales = fitted_scales(sums, rows, 0, dice_.between(16, 48));
    if (network_.window > 8 || goes_to_extremes()) drive_cells(layer);
    return evaluate(layer, kernel, inputs);
  }

  // Levels are unrelated to each other, so that a hidden value that is off by one changes the result.
  void draw_classifier() {
    Classifier& hd = network_.classifier;
    const int bytes = hd.dimensions / 8;
    hd.positions = dice_.bytes(network_.lstm.back().hidden * bytes);
    hd.levels = dice_.bytes(kHdLevels * bytes);
    hd.exemplars = dice_.bytes(std::int64_t{hd.classes} * bytes);
    if (goes_to_extremes()) {  // the votes are unanimous, and a distance is none or all of the dimensions
      std::ranges::fill(hd.positions, 0);
      std::ranges::fill(hd.levels, dice_.pick<std::uint8_t>({0, 255}));
      for (int index = 0; index < hd.classes; ++index)
        std::fill_n(&hd.exemplars[index * bytes], bytes, dice_.pick<std::uint8_t>({0, 255}));
    }
    if (!dice_.one_in(4)) return;
    for (int index = 1; index < hd.classes; ++index) {  // copies have equal distances
      if (dice_.one_in(4)) continue;
      std::copy_n(&hd.exemplars[dice_.below(index) * bytes], bytes, &hd.exemplars[index * bytes]);
    }
  }

  Dice dice_;
  Network& network_;
  bool pruned_;
  bool extreme_;
  std::vector<TensorId> owners_ = range_owners(network_);
  std::vector<std::vector<Bytes>> tensors_;  // [sample][TensorId]
};

}  // namespace

std::vector<Picture> random_clip(std::uint32_t seed, const Design::Camera& camera, std::int64_t frames) {
  Dice dice(seed, Topic::kClip);
  std::vector<Picture> clip;
  while (std::ssize(clip) < frames) {
    Bytes rgb = dice.bytes(3 * camera.width * camera.height);
    if (dice.one_in(8)) {
      for (std::uint8_t& colour : rgb) colour = colour < 128 ? 0 : 255;
    }
    if (dice.one_in(12)) std::ranges::fill(rgb, dice.pick<std::uint8_t>({0, 255}));
    clip.push_back({camera.width, camera.height, std::move(rgb)});
  }
  return clip;
}

void draw_values(std::uint32_t seed, Network& outline, std::span<const Picture> samples, bool pruned) {
  ValueDrawer(seed, outline, pruned).draw(samples);
}

}  // namespace hydrate
