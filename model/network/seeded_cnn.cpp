#include <algorithm>
#include <cmath>

#include "model/media/clips.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/scaling.hpp"
#include "model/network/seeded.hpp"
#include "model/network/seeding.hpp"
#include "model/network/validate.hpp"

namespace hydrate {

namespace {

constexpr int kSamples = 24;       // frames that reach the head
constexpr int kMeasuredEvery = 3;  // the clip's scenes last as long
constexpr int kStream = 0;

// An output's standard deviation in steps, before any ReLU.
constexpr double kSpreadWithRelu = 44;
constexpr double kSpreadWithoutRelu = 26;
// The squares add up to 1.
constexpr double kResidualShare = 0.8;
constexpr double kBranchShare = 0.6;
constexpr int kLargestPooled = 170;  // leaves room for other frames

// Takes the samples through the network a layer at a time, scaling each layer on what reaches it.
class CnnSeeder {
 public:
  CnnSeeder(Network& network, std::uint32_t seed) : network_(network), random_(seed, kStream) {}

  std::vector<Bytes> seed_and_give_features() {
    seed_frame();
    for (int index = 0; index < std::ssize(network_.layers); ++index) {
      Layer& layer = network_.layers[index];
      std::optional<Convolution> kernel;
      layer.output.step = network_.tensor(layer.input).step;
      layer.output.zero_point = network_.tensor(layer.input).zero_point;
      if (layer.kind == LayerKind::kConvolution) kernel = seed_convolution(layer);
      if (layer.kind == LayerKind::kAveragePool) scale_average_pool(layer);
      for (auto& tensors : samples_) {
        tensors.push_back(evaluate(network_, layer, tensors, kernel));
        drop_dead_tensors(network_, index, tensors);
      }
    }
    std::vector<Bytes> features;
    features.reserve(samples_.size());
    for (auto& tensors : samples_) features.push_back(std::move(tensors.back()));
    return features;
  }

 private:
  void seed_frame() {
    // Like a trained network's, the colours' scales differ, and padding is not with zero.
    network_.colours = {{{244, 500}, {250, 900}, {238, 2600}}};
    network_.frame.zero_point = 122;
    network_.frame.step = 1.0F / 56;
    const auto clip = generated_clip(network_.frame.shape.width, network_.frame.shape.height);
    for (auto& tensors : samples_) tensors.push_back(frame_of(network_, clip->next().value()));
  }

  Convolution seed_convolution(Layer& layer) {
    const Geometry geometry = network_.geometry(layer);
    const int channels = geometry.output.channels;
    layer.weights = random_.weights(channels * geometry.weights_per_output());
    Convolution kernel(geometry, layer.weights);
    seeding::Moments moments(channels);
    std::vector<std::int32_t> sums(geometry.output.elements());
    for (int sample = 0; sample < kSamples; sample += kMeasuredEvery) {
      kernel.accumulate(samples_[sample][layer.input], sums);
      moments.add(sums);
    }

    // Zero points vary, so that a mistake in using one changes the values.
    layer.output.zero_point = (layer.relu ? 0 : 120) + random_.below(16);
    double spread = layer.relu ? kSpreadWithRelu : kSpreadWithoutRelu;
    layer.output.step = static_cast<float>(1 / spread);
    if (layer.residual) {
      const double ratio = std::min(kResidualShare * spread / root_mean_square(*layer.residual), 8.0);
      layer.residual_multiplier = residual_multiplier(ratio);
      spread *= kBranchShare;
    }
    const double typical_variance = moments.mean_variance();
    layer.scales.resize(channels);
    for (int channel = 0; channel < channels; ++channel) {
      // A small tensor's few sums say little about one channel alone.
      const double deviation = std::sqrt(0.75 * moments.variance(channel) + 0.25 * typical_variance);
      const double gain = (random_.below(8) == 0 ? -1 : 1) * spread / std::max(deviation, spread);
      layer.scales[channel] =
          channel_scale(gain, random_.around_zero(spread / 4) - gain * moments.mean(channel));
    }
    return kernel;
  }

  // About the zero point, and at least one step.
  double root_mean_square(TensorId id) const {
    const int zero_point = network_.tensor(id).zero_point;
    std::int64_t squares = 0;
    std::int64_t count = 0;
    for (int sample = 0; sample < kSamples; sample += kMeasuredEvery) {
      for (const int value : samples_[sample][id]) squares += (value - zero_point) * (value - zero_point);
      count += std::ssize(samples_[sample][id]);
    }
    return std::sqrt(std::max(static_cast<double>(squares) / static_cast<double>(count), 1.0));
  }

  // Averages span less than their inputs, so they get finer steps.
  void scale_average_pool(Layer& layer) {
    const int zero_point = layer.output.zero_point;
    const double area = layer.window.height * layer.window.width;
    layer.scales = {channel_scale(1 / area, -zero_point)};
    std::optional<Convolution> none;
    int farthest = 1;
    for (const auto& tensors : samples_) {
      for (const int value : evaluate(network_, layer, tensors, none)) {
        farthest = std::max(farthest, std::abs(value - zero_point));
      }
    }
    const double zoom = std::clamp(static_cast<double>(kLargestPooled - zero_point) / farthest, 1.0, area);
    layer.scales = {channel_scale(zoom / area, -zoom * zero_point)};
    layer.output.step = static_cast<float>(layer.output.step / zoom);
  }

  Network& network_;
  seeding::Random random_;
  std::vector<std::vector<Bytes>> samples_{kSamples};  // [sample][tensor]
};

}  // namespace

void seed_network(Network& outline, std::uint32_t seed) {
  validate(outline);
  const std::vector<Bytes> features = CnnSeeder(outline, seed).seed_and_give_features();
  outline.origin.cnn = kSeeded;
  seed_head(outline, features, seed);
}

}  // namespace hydrate
