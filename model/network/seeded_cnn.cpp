#include <algorithm>
#include <cmath>
#include <utility>

#include "model/kernels/window_taps.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/graph.hpp"
#include "model/network/scaling.hpp"
#include "model/network/seeded.hpp"
#include "model/network/seeded_lstm.hpp"
#include "model/network/seeded_ranges.hpp"
#include "model/network/seeded_samples.hpp"
#include "model/network/validate.hpp"

namespace hydrate {

namespace {

// An output's standard deviation in steps, before any ReLU.
constexpr double kSpreadWithRelu = 44;
constexpr double kSpreadWithoutRelu = 26;
// The squares add up to 1.
constexpr double kResidualShare = 0.8;
constexpr double kBranchShare = 0.6;
constexpr int kLargestPooled = 170;      // leaves room for other frames
constexpr int kFewestMeasuredSums = 16;  // of a channel
constexpr int kMostMeasuredSteps = 4;    // of each sample, for an LSTM

// Where a channel's sums lie.
struct Spread {
  double centre;
  double deviation;
};

// Takes the samples through the network a layer at a time, scaling each layer on what reaches it.
class CnnSeeder {
 public:
  CnnSeeder(Network& network, std::optional<TensorId> features, std::uint32_t seed, bool pruned)
      : network_(network),
        pruned_(pruned),
        random_(seed, seeding::kCnnStream),
        ranges_(network),
        samples_(network, features) {}

  const seeding::Samples& seed() {
    for (TensorId id = 1; id <= network_.last_tensor(); ++id) {
      Layer& layer = network_.layers[id - 1];
      std::optional<Convolution> kernel;
      if (layer.kind == LayerKind::kConvolution) {
        seed_convolution(id, layer, kernel);
      } else if (layer.has_output_stage()) {
        const bool plain = !layer.residual && !layer.relu && !layer.table && layer.counts_padding;
        plain&& ranges_.may_stay_low(id) ? zoom_average(layer) : scale_without_weights(id, layer);
      } else {
        ranges_.choose(id, 1 / kSpreadWithRelu, random_);
        if (layer.kind == LayerKind::kConstant)
          layer.values = random_.activations(layer.output.shape.elements());
        if (layer.kind == LayerKind::kLstm) seed_cell(layer);
      }
      samples_.pass_through(layer, kernel);
    }
    return samples_;
  }

 private:
  // Sets all of the output stage but the scales, and gives the spread that is left to them.
  double seed_stage(TensorId id, Layer& layer, double spread) {
    ranges_.choose(id, 1 / (layer.table ? kSpreadWithRelu : spread), random_);
    if (layer.table) {
      spread = kSpreadWithoutRelu;
      layer.table = seeding::silu_table(120 + random_.below(16), kSpreadWithRelu / spread, layer.output);
    }
    if (!layer.residual || layer.kind == LayerKind::kMultiply) return spread;
    layer.residual_multiplier = residual_multiplier(
        std::min(kResidualShare * spread / samples_.root_mean_square(*layer.residual), 8.0));
    return spread * kBranchShare;
  }

  void seed_convolution(TensorId id, Layer& layer, std::optional<Convolution>& kernel) {
    const Geometry geometry = network_.geometry(layer);
    layer.weights = random_.weights(weight_count(network_, layer));
    if (pruned_ && geometry.input.channels / geometry.groups % 4 == 0)
      seeding::keep_two_of_four(layer.weights);
    const bool measurable = samples_.depends_on_input(layer.input) &&
                            std::ssize(samples_.measured()) * geometry.output.pixels() >= kFewestMeasuredSums;
    const std::vector<Spread> sums = measurable ? measured_sums(layer, kernel) : expected_sums(layer);
    const double spread = seed_stage(id, layer, layer.relu ? kSpreadWithRelu : kSpreadWithoutRelu);
    layer.scales.clear();
    for (const auto [centre, deviation] : sums) {
      const double gain = (random_.below(8) == 0 ? -1 : 1) * spread / std::max(deviation, spread);
      layer.scales.push_back(channel_scale(gain, random_.around_zero(spread / 4) - gain * centre));
    }
  }

  std::vector<Spread> measured_sums(const Layer& layer, std::optional<Convolution>& kernel) const {
    seeding::Moments moments(layer.output.shape.channels);
    for (const auto tensors : samples_.measured()) moments.add(sums_of(network_, layer, tensors, kernel));
    const double typical_variance = moments.mean_variance();
    std::vector<Spread> sums(layer.output.shape.channels);
    // A small tensor's few sums say little about one channel alone.
    for (std::size_t c = 0; c < sums.size(); ++c)
      sums[c] = {moments.mean(c), std::sqrt(0.75 * moments.variance(c) + 0.25 * typical_variance)};
    return sums;
  }

  // Random weights owe nothing to their inputs, so the squares of the products add up.
  std::vector<Spread> expected_sums(const Layer& layer) const {
    const Geometry geometry = network_.geometry(layer);
    const double input_size = samples_.root_mean_square(layer.input);
    std::vector<Spread> sums;
    for (auto rest = std::span(layer.weights); !rest.empty();) {
      std::int64_t total = 0;
      std::int64_t squares = 0;
      for (const std::int8_t weight : rest.first(geometry.weights_per_output())) {
        total += weight;
        squares += weight * weight;
      }
      sums.push_back({static_cast<double>(total * geometry.pad_value), input_size * std::sqrt(squares)});
      rest = rest.subspan(geometry.weights_per_output());
    }
    return sums;
  }

  // Averages span less than their inputs, so they get finer steps.
  void zoom_average(Layer& layer) {
    const Tensor& input = network_.tensor(layer.input);
    const int zero_point = layer.output.zero_point = input.zero_point;
    const double area = layer.window.height * layer.window.width;
    layer.scales = {channel_scale(1 / area, -zero_point)};
    std::optional<Convolution> none;
    int farthest = 1;
    for (const auto& tensors : samples_.all()) {
      for (const int value : evaluate(network_, layer, tensors, none))
        farthest = std::max(farthest, std::abs(value - zero_point));
    }
    const double zoom = std::clamp(static_cast<double>(kLargestPooled - zero_point) / farthest, 1.0, area);
    layer.scales = {channel_scale(zoom / area, -zoom * zero_point)};
    layer.output.step = static_cast<float>(input.step / zoom);
  }

  // Any average, sum or product.
  void scale_without_weights(TensorId id, Layer& layer) {
    const Geometry geometry = network_.geometry(layer);
    const int area = layer.window.height * layer.window.width;
    const double zero = layer.kind == LayerKind::kMultiply ? 0 : 1.0 * area * geometry.pad_value;
    std::optional<Convolution> none;
    double squares = 0;
    double count = 0;
    for (const auto tensors : samples_.measured()) {
      const std::vector<std::int32_t> sums = sums_of(network_, layer, tensors, none);
      for (std::int64_t pixel = 0, index = 0; pixel < geometry.output.pixels(); ++pixel) {
        const int inputs = layer.counts_padding ? area : taps_inside(geometry, pixel);
        for (int c = 0; c < geometry.output.channels; ++c, ++count) {
          const double average = (sums[index++] - zero) / inputs;
          squares += average * average;
        }
      }
    }
    const double spread = seed_stage(id, layer, kSpreadWithoutRelu);
    const double zoom = std::min(spread / std::sqrt(std::max(squares / count, 1.0)), 1.99 * area);
    layer.scales.clear();
    for (int inputs = layer.counts_padding ? area : 1; inputs <= area; ++inputs)
      layer.scales.push_back(channel_scale(zoom / inputs, -zoom / inputs * zero));
  }

  void seed_cell(Layer& layer) {
    const Shape steps = network_.geometry(layer).input;
    std::vector<Bytes> rows;
    for (const auto tensors : samples_.measured()) {
      for (std::int64_t step = 0; step < steps.height; step += ceil_div(steps.height, kMostMeasuredSteps)) {
        const ByteView row = ByteView(tensors[layer.input]).subspan(step * steps.channels, layer.cell.inputs);
        rows.emplace_back(row.begin(), row.end());
      }
    }
    seeding::seed_lstm(layer.cell, rows, random_);
  }

  Network& network_;
  bool pruned_;
  seeding::Random random_;
  seeding::Ranges ranges_;
  seeding::Samples samples_;
};

}  // namespace

void seed_network(Network& outline, std::uint32_t seed, bool pruned) {
  validate(outline);
  std::vector<Layer>& layers = outline.layers;
  const TensorId last = outline.last_tensor();
  std::ranges::move(std::exchange(outline.own_classifier, {}), std::back_inserter(layers));
  CnnSeeder seeder(outline, outline.has_classifier() ? std::optional(last) : std::nullopt, seed, pruned);
  std::vector<Bytes> features;
  for (const auto& tensors : seeder.seed().all()) features.push_back(tensors[last]);
  std::move(layers.begin() + last, layers.end(), std::back_inserter(outline.own_classifier));
  layers.resize(last);
  outline.origin.cnn = kSeeded;
  if (outline.has_classifier()) seed_head(outline, features, seed);
}

}  // namespace hydrate
