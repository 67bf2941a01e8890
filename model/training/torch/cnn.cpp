#include "model/training/torch/cnn.hpp"

#include <cmath>
#include <numeric>

#include "model/kernels/window_taps.hpp"
#include "model/network/moves.hpp"

namespace hydrate::training {
namespace {

constexpr double kShiftSteps = 16;  // so that offsets and weights learn at one rate

// Channels first, and padded or cut to exactly what the windows cover.
Values under_windows(const Values& input, const Geometry& geometry, double padding) {
  const auto& [in, out, window, pad_value, groups] = geometry;
  const int below = (out.height - 1) * window.stride_y + window.reach_y() - window.pad_top - in.height;
  const int right = (out.width - 1) * window.stride_x + window.reach_x() - window.pad_left - in.width;
  Values pixels = input.view({-1, in.height, in.width, in.channels});
  if (window.pad_top != 0 || window.pad_left != 0 || below != 0 || right != 0)
    pixels = torch::constant_pad_nd(pixels, {0, 0, window.pad_left, right, window.pad_top, below}, padding);
  return pixels.permute({0, 3, 1, 2});
}

// To [frame][pixel][channel].
Values by_pixel(const Values& channels_first) { return channels_first.permute({0, 2, 3, 1}).flatten(1, 2); }

Values looked_up(const Values& table, const Values& bytes) {
  const Values place = bytes.clamp(0, 255), below = place.detach().floor().clamp_max(254);
  const Values index = below.to(torch::kLong);
  return torch::lerp(table.take(index), table.take(index + 1), place - below);
}

}  // namespace

Values convolve(const Values& input, const Geometry& geometry, const Values& weights, int groups) {
  const Window& window = geometry.window;
  const Values filters =
      weights.view({weights.size(0), window.height, window.width, -1}).permute({0, 3, 1, 2});
  return by_pixel(torch::conv2d(under_windows(input, geometry, 0), filters, {},
                                {window.stride_y, window.stride_x}, torch::IntArrayRef{0, 0},
                                {window.dilation_y, window.dilation_x}, groups));
}

Values maxima(const Values& input, const Geometry& geometry) {
  const Window& window = geometry.window;
  return by_pixel(torch::max_pool2d(under_windows(input, geometry, -HUGE_VAL), {window.height, window.width},
                                    {window.stride_y, window.stride_x}, 0,
                                    {window.dilation_y, window.dilation_x}));
}

TorchCnn::TorchCnn(const Job& job, torch::Device device) : network_(job.network), device_(device) {
  for (const Layer& layer : network_.layers) parts_.push_back(part_of(layer, job.pruned.at(parts_.size())));
}

TorchCnn::Part TorchCnn::part_of(const Layer& layer, bool is_pruned) const {
  const Geometry geometry = network_.geometry(layer);
  const auto in_steps = [&](const Bytes& bytes) {
    return tensor_of(bytes, device_).to(torch::kFloat) - layer.output.zero_point;
  };
  Part part;
  if (layer.table) part.fixed = in_steps(layer.table->entries);
  if (layer.kind == LayerKind::kConstant) part.fixed = in_steps(layer.values);
  if (layer.kind == LayerKind::kGather) {  // a zero follows the input, for the padding
    std::vector<std::int64_t> places(geometry.input.elements()), sources(geometry.output.elements());
    std::iota(places.begin(), places.end(), 0);
    gather(layer.sources, places.data(), geometry.input.elements(), sources.data());
    part.fixed = tensor_of(sources, device_);
  }
  if (!layer.has_output_stage()) return part;

  const bool has_weights = layer.kind == LayerKind::kConvolution;
  const std::int64_t area = std::int64_t{layer.window.height} * layer.window.width;
  std::vector<float> gains, offsets;
  for (std::int64_t i = 0; i < (has_weights ? geometry.output.channels : geometry.output.pixels()); ++i) {
    const ChannelScale& scale = layer.scales[has_weights            ? i
                                             : layer.counts_padding ? 0
                                                                    : taps_inside(geometry, i) - 1];
    std::int64_t weight_sum = layer.kind == LayerKind::kAveragePool ? area : 0;
    if (has_weights) {
      const auto row = layer.weights.begin() + i * geometry.weights_per_output();
      weight_sum = std::accumulate(row, row + geometry.weights_per_output(), weight_sum);
    }
    const double gain = std::ldexp(scale.multiplier, -kOutputFractionBits - scale.shift);
    const double rounding = (std::ldexp(1, scale.shift) - 1) / 2;
    gains.push_back(gain * (has_weights ? kLargestWeight : 1));
    offsets.push_back(gain * (scale.bias - rounding + geometry.pad_value * weight_sum));
  }
  const std::vector<std::int64_t> shape{has_weights ? 1 : -1, has_weights ? -1 : 1};
  part.gains = tensor_of(gains, device_).view(shape);
  part.offsets = tensor_of(offsets, device_).view(shape);
  if (!has_weights) return part;
  part.weights =
      (tensor_of(layer.weights, device_).view({geometry.output.channels, -1}) / double{kLargestWeight})
          .requires_grad_();
  if (is_pruned) part.kept = part.weights.detach() != 0;
  part.shifts = torch::zeros_like(part.offsets).requires_grad_();
  part.theta = new_theta(device_);
  return part;
}

Values TorchCnn::weights(const Part& part, Role role) const {
  const Values own = part.kept.defined() ? part.weights * part.kept : part.weights;
  return role == Role::kTeacher ? own : quantised(own, row_peaks(own), part.theta);
}

// [frame][pixel][channel], after the gains and offsets.
Values TorchCnn::sums(std::size_t index, const std::vector<Values>& tensors, Role role) const {
  const Layer& layer = network_.layers[index];
  const Part& part = parts_[index];
  const Geometry geometry = network_.geometry(layer);
  const Values& input = tensors[layer.input];
  const int channels = geometry.output.channels;
  if (layer.kind == LayerKind::kConvolution) {
    return convolve(input, geometry, weights(part, role) * part.gains.t(), layer.groups) +
           (part.offsets + kShiftSteps * part.shifts);
  }
  const auto pixels = [&](const Values& flat) { return flat.view({flat.size(0), -1, channels}); };
  const Values plain =
      layer.kind == LayerKind::kMultiply
          ? pixels(input) * pixels(tensors[layer.residual.value_or(0)])
          : convolve(input, geometry,
                     torch::ones({channels, layer.window.height * layer.window.width}, device_), channels);
  return plain * part.gains + part.offsets;
}

Values TorchCnn::output(std::size_t index, const std::vector<Values>& tensors, Role role) const {
  const Layer& layer = network_.layers[index];
  const Values &input = tensors[layer.input], &fixed = parts_[index].fixed;
  if (layer.kind == LayerKind::kConstant) return fixed.expand({input.size(0), -1});
  if (layer.kind == LayerKind::kGather) return torch::constant_pad_nd(input, {0, 1}).index_select(1, fixed);
  if (layer.kind == LayerKind::kConcat) {
    const auto share = [&](TensorId id) {
      return tensors[id].view({input.size(0), layer.output.shape.pixels(), -1});
    };
    std::vector<Values> shares{share(layer.input)};
    for (const TensorId id : layer.further_inputs) shares.push_back(share(id));
    return torch::cat(shares, 2);
  }
  if (layer.kind == LayerKind::kMaxPool) {
    return maxima(input, network_.geometry(layer));
  }

  const OutputStage stage = network_.output_stage(layer);
  Values values = sums(index, tensors, role);
  if (stage.residual_multiplier != 0) {
    values = values.add(tensors[layer.residual.value_or(0)].view({input.size(0), -1, values.size(2)}),
                        std::ldexp(stage.residual_multiplier, -kOutputFractionBits));
  }
  if (role == Role::kStudent) {
    values = values.clamp(stage.lowest - stage.zero_point, 255 - stage.zero_point);
    values.detach().add_(0.5).floor_();  // unseen by the gradient
  } else if (layer.relu) {
    values = values.relu();
  }
  return layer.table ? looked_up(fixed, values + stage.zero_point) : values;
}

Values TorchCnn::run(const Values& frames, Role role) const {
  std::vector<Values> tensors{frames - network_.frame.zero_point};
  for (std::size_t index = 0; index < parts_.size(); ++index)
    tensors.push_back(output(index, tensors, role).contiguous().flatten(1));
  return tensors.back() + network_.layers.back().output.zero_point;
}

std::vector<Values> TorchCnn::parameters() const {
  std::vector<Values> all;
  for (const Part& part : parts_) {
    if (part.weights.defined()) all.insert(all.end(), {part.weights, part.shifts});
  }
  return all;
}

std::vector<Values> TorchCnn::thetas() const {
  std::vector<Values> all;
  for (const Part& part : parts_) {
    if (part.weights.defined()) all.push_back(part.theta);
  }
  return all;
}

std::vector<TrainedLayer> TorchCnn::trained() const {
  std::vector<TrainedLayer> layers(parts_.size());
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Part& part = parts_[index];
    if (!part.weights.defined()) continue;
    const Values units = row_units(row_peaks(weights(part, Role::kTeacher)), part.theta);
    const Values integers = (weights(part, Role::kStudent) / units).round();
    const Values gains = (units.flatten() * part.gains[0]).to(torch::kDouble);
    const double zero_point = network_.geometry(network_.layers[index]).pad_value;
    const Values offsets = (part.offsets + kShiftSteps * part.shifts)[0] -
                           gains * integers.sum(1, false, torch::kDouble) * zero_point;
    layers[index] = trained_layer(integers, gains, offsets, part.theta);
  }
  return layers;
}

}  // namespace hydrate::training
