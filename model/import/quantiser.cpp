#include "model/import/quantiser.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/error.hpp"
#include "model/import/equaliser.hpp"
#include "model/import/parallel.hpp"
#include "model/import/ranges.hpp"
#include "model/import/rounding.hpp"
#include "model/kernels/convolution.hpp"
#include "model/kernels/pooling.hpp"
#include "model/network/reference.hpp"
#include "model/network/scaling.hpp"

namespace hydrate {
namespace {

constexpr float kLargestResidualRatio = 32;  // well within what the output stage takes
// The share of its residual's error that a convolution tries to cancel. What it cannot cancel counts as
// spread to restore, which amplifies noise; a half has three quarters of the benefit and a quarter of that
// harm.
constexpr float kResidualCorrection = 0.5F;

// One range holds all three colours, so that no pixel is clipped.
void quantise_frame(const InputFormat& input, Network& network) {
  double lowest = 0, highest = 0;
  for (int c = 0; c < 3; ++c) {
    lowest = std::min(lowest, -input.mean[c] / input.spread[c]);
    highest = std::max(highest, (1 - input.mean[c]) / input.spread[c]);
  }
  const double step = (highest - lowest) / 255;
  network.frame.step = static_cast<float>(step);
  network.frame.zero_point = static_cast<std::uint8_t>(std::lround(-lowest / step));
  for (int c = 0; c < 3; ++c) {
    const double steps_per_unit = 1 / (input.spread[c] * step);
    const double black = network.frame.zero_point - input.mean[c] * steps_per_unit;
    network.colours[c] = {static_cast<std::int32_t>(std::lround(256 * steps_per_unit / 255)),
                          static_cast<std::int32_t>(std::lround(256 * (black + 0.5)))};
  }
}

std::vector<double> variances(const Moments& moments, const Matrix& weights) {
  constexpr int kOutputsPerTask = 128;
  std::vector<double> result(weights.rows);
  parallel_for(ceil_div(weights.rows, kOutputsPerTask), [&](std::int64_t task) {
    const int first = static_cast<int>(task) * kOutputsPerTask;
    Matrix product(std::min(kOutputsPerTask, weights.rows - first), weights.columns);
    add_product(weights.part(first, 0, product.rows, product.columns), moments.covariance.whole(), product);
    for (int row = 0; row < product.rows; ++row) {
      for (int i = 0; i < product.columns; ++i)
        result[first + row] += product[row][i] * weights[first + row][i];
    }
  });
  return result;
}

// Rounding shrinks a layer's gain, and the loss would compound. So each channel gets the float network's
// mean and spread back, rather than the scale of least error.
std::vector<ChannelScale> restoring_scales(const Moments& moments, const Matrix& weights,
                                           double output_step) {
  const std::vector<double> variance = variances(moments, weights);
  std::vector<ChannelScale> scales(weights.rows);
  for (int out = 0; out < weights.rows; ++out) {
    double mean = 0;
    for (int i = 0; i < weights.columns; ++i) mean += weights[out][i] * moments.input_mean[i];
    const double gain = variance[out] > 0 ? std::sqrt(moments.target_variance[out] / variance[out]) : 0;
    scales[out] = channel_scale(gain / output_step, (moments.target_mean[out] - gain * mean) / output_step);
  }
  return scales;
}

// Runs the float and the quantised network side by side over all the pictures, a layer at a time.
class Quantiser {
 public:
  Quantiser(const FloatNetwork& trained, std::span<const Picture> pictures)
      : trained_(trained),
        network_(trained.outline),
        pictures_(static_cast<int>(pictures.size())),
        floats_(network_.layers.size() + 1, FloatValues(pictures_)),
        bytes_(network_.layers.size() + 1, std::vector<Bytes>(pictures_)) {
    quantise_frame(trained.input, network_);
    for (int p = 0; p < pictures_; ++p) {
      const Picture& picture = pictures[p];
      floats_[0][p] = narrowed(float_frame(trained, picture));
      bytes_[0][p].resize(network_.frame.shape.elements());
      crop_and_normalise(picture.rgb, picture.width, centre_region(network_, picture.width, picture.height),
                         network_.colours, bytes_[0][p]);
    }
  }

  void quantise_layer(int index) {
    run_float(index);
    choose_range(index);
    if (network_.layers[index].kind == LayerKind::kConvolution) fit_convolution(index);
    if (network_.layers[index].kind == LayerKind::kAveragePool) scale_average(network_.layers[index]);
    if (network_.layers[index].relu) rectify(floats_[index + 1]);
    run_quantised(index);
    release_unneeded(index);
  }

  Quantised finish() && {
    const Tensor& features = network_.layers.back().output;
    double error = 0, size = 0;
    for (int p = 0; p < pictures_; ++p) {
      for (std::int64_t i = 0; i < network_.features(); ++i) {
        const double exact = floats_.back()[p][i];
        error += std::pow(
            features.step * static_cast<float>(bytes_.back()[p][i] - features.zero_point) - exact, 2);
        size += exact * exact;
      }
    }
    return {std::move(network_), std::move(bytes_.back()), size > 0 ? std::sqrt(error / size) : 0};
  }

 private:
  static std::vector<BFloat16> narrowed(const std::vector<float>& values) {
    return {values.begin(), values.end()};
  }

  std::vector<float> widened(std::optional<TensorId> tensor, std::int64_t picture) const {
    if (!tensor) return {};
    return {floats_[*tensor][picture].begin(), floats_[*tensor][picture].end()};
  }

  static void rectify(FloatValues& values) {
    parallel_for(std::ssize(values), [&](std::int64_t p) {
      for (BFloat16& value : values[p]) value = BFloat16(std::max<float>(value, 0));
    });
  }

  void run_float(int index) {
    const Layer& layer = network_.layers[index];
    parallel_for(pictures_, [&](std::int64_t p) {
      floats_[index + 1][p] =
          narrowed(float_layer(trained_, index, widened(layer.input, p), widened(layer.residual, p)));
    });
  }

  void choose_range(int index) {
    Layer& layer = network_.layers[index];
    if (layer.kind == LayerKind::kMaxPool) {
      layer.output = {layer.output.shape, network_.tensor(layer.input).step,
                      network_.tensor(layer.input).zero_point};
      return;
    }
    layer.output = least_error_range(layer.output.shape, floats_[index + 1], layer.relu);
    if (layer.output.step == 0)
      refuse("{}: the float values of layer {} overflow", network_.name, layer.name);
    if (layer.residual) {
      const float residual_step = network_.tensor(*layer.residual).step;
      layer.output.step = std::max(layer.output.step, residual_step / kLargestResidualRatio);
      layer.residual_multiplier = residual_multiplier(residual_step / layer.output.step);
    }
  }

  void fit_convolution(int index) {
    Layer& layer = network_.layers[index];
    const int channels = layer.output.shape.channels;
    const auto read_targets = [&](int picture, int pixel, float* targets) {
      const std::int64_t first = std::int64_t{pixel} * channels;
      std::copy_n(&floats_[index + 1][picture][first], channels, targets);
      if (!layer.residual) return;
      const Tensor& residual = network_.tensor(*layer.residual);
      const std::uint8_t* bytes = &bytes_[*layer.residual][picture][first];
      const BFloat16* exact = &floats_[*layer.residual][picture][first];
      for (int c = 0; c < channels; ++c) {
        const float error = residual.step * static_cast<float>(bytes[c] - residual.zero_point) - exact[c];
        targets[c] -= exact[c] + kResidualCorrection * error;
      }
    };
    const Moments moments = measure_moments(network_.geometry(layer), bytes_[layer.input], read_targets);

    Matrix per_step = trained_.layers[index].weights;
    for (float& weight : per_step.values) weight *= network_.tensor(layer.input).step;
    const Matrix weights = round_weights(ridge_fit(moments, per_step));
    layer.weights.assign(weights.values.begin(), weights.values.end());
    layer.scales = restoring_scales(moments, weights, layer.output.step);
  }

  void scale_average(Layer& layer) const {
    const Tensor& input = network_.tensor(layer.input);
    const double ratio = input.step / layer.output.step;
    layer.scales = {
        channel_scale(ratio / (layer.window.height * layer.window.width), -ratio * input.zero_point)};
  }

  void run_quantised(int index) {
    const Layer& layer = network_.layers[index];
    const Geometry geometry = network_.geometry(layer);
    const OutputStage stage = network_.output_stage(layer);
    std::optional<Convolution> convolution;
    if (layer.kind == LayerKind::kConvolution) convolution.emplace(geometry, layer.weights);
    for (int p = 0; p < pictures_; ++p) {
      const Bytes& input = bytes_[layer.input][p];
      Bytes& output = bytes_[index + 1][p];
      output.resize(layer.output.shape.elements());
      if (convolution) {
        convolution->run(input, layer.scales, stage, layer.residual ? bytes_[*layer.residual][p] : ByteView(),
                         output);
      } else if (layer.kind == LayerKind::kMaxPool) {
        max_pool(geometry, input, output);
      } else {
        average_pool(geometry, layer.scales[0], stage, input, output);
      }
    }
  }

  void release_unneeded(int index) {
    for (TensorId id = 0; id <= index; ++id) {
      const auto reads = [id](const Layer& layer) { return layer.input == id || layer.residual == id; };
      if (std::any_of(network_.layers.begin() + index + 1, network_.layers.end(), reads)) continue;
      floats_[id].clear();
      bytes_[id].clear();
    }
  }

  const FloatNetwork& trained_;
  Network network_;
  int pictures_;
  std::vector<FloatValues> floats_;        // [tensor][picture]
  std::vector<std::vector<Bytes>> bytes_;  // [tensor][picture]
};

}  // namespace

Quantised quantise(FloatNetwork trained, std::span<const Picture> pictures, const Progress& progress) {
  equalise_channels(trained, pictures, progress);
  Quantiser quantiser(trained, pictures);
  const auto layers = static_cast<int>(trained.outline.layers.size());
  for (int index = 0; index < layers; ++index) {
    progress("quantising layers", index, layers);
    quantiser.quantise_layer(index);
  }
  progress("quantising layers", layers, layers);
  return std::move(quantiser).finish();
}

}  // namespace hydrate
