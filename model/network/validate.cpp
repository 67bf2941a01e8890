#include "model/network/validate.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <string_view>

#include "model/base/error.hpp"
#include "model/network/forecast.hpp"
#include "model/network/graph.hpp"
#include "model/network/limits.hpp"

namespace hydrate {

namespace {

// A part of the network, which its refusals name.
struct Place {
  std::string name;

  void require(bool holds, std::string_view cause) const {
    if (!holds) refuse("{}: {}", name, cause);
  }

  void within(std::string_view what, std::int64_t value, std::int64_t least, std::int64_t most) const {
    if (value >= least && value <= most) return;
    if (least == most) refuse("{}: {} is {}, but must be {}", name, what, value, least);
    refuse("{}: {} is {}, but must be from {} to {}", name, what, value, least, most);
  }

  void equal(std::string_view what, std::int64_t value, std::int64_t due) const {
    within(what, value, due, due);
  }
};

bool cnn_has_values(const Network& network) {
  return std::any_of(network.layers.begin(), network.layers.end(), [](const Layer& layer) {
    return !layer.scales.empty() || !layer.weights.empty() || !layer.cell.scales.empty() ||
           !layer.values.empty();
  });
}

bool head_has_values(const Network& network) {
  const Classifier& hd = network.classifier;
  return !hd.positions.empty() || !hd.levels.empty() || !hd.exemplars.empty() ||
         std::any_of(network.lstm.begin(), network.lstm.end(),
                     [](const LstmLayer& layer) { return !layer.weights.empty() || !layer.scales.empty(); });
}

void check_shape(const Place& place, const Shape& shape) {
  place.within("the height", shape.height, 1, limits::kSide);
  place.within("the width", shape.width, 1, limits::kSide);
  place.within("the number of channels", shape.channels, 1, limits::kChannels);
  place.within("the size in bytes", shape.elements(), 1, limits::kTensorBytes);
}

void check_tensor(const Place& place, const Tensor& tensor) {
  check_shape(place, tensor.shape);
  place.require(std::isfinite(tensor.step) && tensor.step > 0, "the step must be a positive number");
}

// Not zero for a value that is no weight. It has no branch, so a loop over it is vectorised.
std::uint8_t fault_of(std::int8_t weight) {
  const auto magnitude = static_cast<std::uint8_t>(weight < 0 ? -weight : weight);
  return magnitude & ((magnitude - 1) | 2 * kLargestWeight);
}

void check_values(const Place& place, std::span<const std::int8_t> weights, std::int64_t weights_due,
                  std::span<const ChannelScale> scales, std::int64_t scales_due, bool wide = false) {
  place.equal("the number of weights", std::ssize(weights), weights_due);
  place.equal("the number of scales", std::ssize(scales), scales_due);
  std::uint8_t faults = 0;
  for (const std::int8_t weight : weights) faults |= fault_of(weight);
  if (wide) place.require(std::ranges::count(weights, INT8_MIN) == 0, "a weight is -128");
  if (faults != 0 && !wide) {
    const auto bad = std::find_if(weights.begin(), weights.end(), fault_of);
    refuse("{}: weight {} is {}, but must be 0 or a power of two up to {}", place.name, bad - weights.begin(),
           *bad, kLargestWeight);
  }
  for (const ChannelScale& scale : scales) place.within("a scale's shift", scale.shift, 0, 31);

  if (weights_due <= scales_due * (limits::kWeightSum / (wide ? INT8_MAX : kLargestWeight))) return;
  for (auto rest = weights; !rest.empty(); rest = rest.subspan(weights_due / scales_due)) {
    std::array<std::int64_t, 2> sums{};
    for (const std::int8_t weight : rest.first(weights_due / scales_due))
      sums[weight < 0 ? 1 : 0] += std::abs(weight);
    place.within("the sum of an output's weights of one sign", std::max(sums[0], sums[1]), 0,
                 limits::kWeightSum);
  }
}

struct Axis {
  std::string_view name;
  int inputs, outputs, taps, stride, pad, dilation;
};

// Every window must overlap the input.
void check_axis(const Place& place, const Axis& axis) {
  place.within(fmt::format("the dilation in {}", axis.name), axis.dilation, 1, limits::kStride);
  place.within(fmt::format("the window's {}", axis.name), axis.taps, 1,
               (limits::kSide - 1) / axis.dilation + 1);
  place.within(fmt::format("the stride in {}", axis.name), axis.stride, 1, limits::kStride);
  place.within(fmt::format("the padding in {}", axis.name), axis.pad, 0, (axis.taps - 1) * axis.dilation);
  place.within(fmt::format("the output's {}", axis.name), axis.outputs, 1,
               (axis.inputs + axis.pad - 1) / axis.stride + 1);
}

void check_window(const Place& place, const Layer& layer, const Geometry& geometry) {
  const auto& [in, out, window, pad_value, groups] = geometry;
  check_shape(place, in);
  check_axis(place, {"height", in.height, out.height, window.height, window.stride_y, window.pad_top,
                     window.dilation_y});
  check_axis(place, {"width", in.width, out.width, window.width, window.stride_x, window.pad_left,
                     window.dilation_x});
  if (layer.kind == LayerKind::kConvolution) {
    place.require(groups > 0 && in.channels % groups == 0 && out.channels % groups == 0,
                  "the groups must divide the input's and the output's channels");
    place.within("the number of weights per output", geometry.weights_per_output(), 1,
                 limits::kWeightsPerOutput);
    return;
  }
  place.equal("the number of channels", out.channels, in.channels);
  place.within("the window's area", std::int64_t{window.height} * window.width, 1, limits::kWeightSum);
  place.require(layer.counts_padding || (window.dilation_y == 1 && window.dilation_x == 1),
                "a dilated average must count its padding");
  if (layer.kind == LayerKind::kMultiply) {
    place.require(layer.residual && window == Window{} && in == out,
                  "a product takes a residual, no window, and an input of its own shape");
  }
}

void check_sources(const Place& place, const Layer& layer, std::int64_t inputs) {
  const Shape& out = layer.output.shape;
  std::int64_t last = 0;
  for (const auto& [sources, count] : {std::pair{&layer.sources.rows, out.height},
                                       {&layer.sources.columns, out.width},
                                       {&layer.sources.channels, out.channels}}) {
    place.equal("the number of sources along an axis", std::ssize(*sources), count);
    const auto [least, most] = std::ranges::minmax(*sources);
    place.require(least >= Sources::kPadding, "a source is negative");
    last += std::max(most, 0);
  }
  place.within("the last source", last, 0, inputs - 1);
}

void check_shares(const Place& place, const Network& network, const Layer& layer) {
  std::int64_t elements = 0;
  for (const TensorId id : inputs_of(layer)) {
    const std::int64_t own = network.tensor(id).shape.elements();
    place.require(own % layer.output.shape.pixels() == 0,
                  "an input cannot be shared out over the output's pixels");
    elements += own;
  }
  place.equal("the inputs' size", elements, layer.output.shape.elements());
}

void check_lstm(const Place& place, const LstmLayer& layer, bool with_values) {
  place.within("the number of inputs", layer.inputs, 1, limits::kChannels);
  place.within("the number of hidden units", layer.hidden, 1, limits::kLstmHidden);
  const std::int64_t rows = kGates * layer.hidden;
  if (with_values)
    check_values(place, layer.weights, rows * (layer.inputs + layer.hidden), layer.scales, rows);
}

void check_steps(const Place& place, const Layer& layer, const Shape& in, bool with_values) {
  check_lstm(place, layer.cell, with_values);
  place.require(in.width == 1 && in.channels % kStepPitch == 0 && in.channels >= layer.cell.inputs,
                "its input must have a padded row for each step");
  place.require(
      layer.output.shape == Shape{in.height, 1, static_cast<int>(round_up(layer.cell.hidden, kStepPitch))},
      "its output must have a padded row for each step");
}

void check_connections(const Place& place, const Network& network, int index) {
  const Layer& layer = network.layers[index];
  place.within("the input tensor", layer.input, 0, index);
  for (const TensorId id : layer.further_inputs) place.within("an input tensor", id, 0, index);
  if (const auto& view = layer.input_view) {
    check_shape(place, *view);
    place.equal("the size of the input's view", view->elements(),
                network.tensor(layer.input).shape.elements());
  }
  place.within("the residual multiplier", layer.residual_multiplier, 0, (1 << kResidualMultiplierBits) - 1);
  if (!layer.residual) return;
  place.within("the residual tensor", *layer.residual, 0, index);
  place.require(*layer.residual != layer.input, "the residual must be another tensor than the input");
  const std::int64_t elements = network.tensor(*layer.residual).shape.elements();
  place.require(elements == layer.output.shape.elements() || elements == layer.output.shape.channels,
                "the residual must have the output's size, or a value for each channel");
}

// A member that its kind does not use would be ignored in silence.
void check_unused_members(const Place& place, const Layer& layer) {
  const auto only = [&](bool is_set, bool may_be, std::string_view what) {
    if (is_set && !may_be) refuse("{}: this kind of layer takes no {}", place.name, what);
  };
  only(layer.residual.has_value(), layer.has_output_stage(), "residual");
  only(layer.relu, layer.has_output_stage(), "ReLU");
  only(layer.table.has_value(), layer.has_output_stage(), "table");
  only(layer.window != Window{}, layer.kind <= LayerKind::kMaxPool, "window");
  only(layer.groups != 1, layer.kind == LayerKind::kConvolution, "groups");
  only(layer.wide_weights, layer.kind == LayerKind::kConvolution, "wide weights");
  only(!layer.counts_padding, layer.kind == LayerKind::kAveragePool, "choice of counting its padding");
  only(!layer.further_inputs.empty(), layer.kind == LayerKind::kConcat, "further inputs");
  only(layer.sources != Sources{}, layer.kind == LayerKind::kGather, "sources");
  only(layer.cell != LstmLayer{} || layer.reversed, layer.kind == LayerKind::kLstm, "LSTM cell");
  only(!layer.values.empty(), layer.kind == LayerKind::kConstant, "constant");
}

void check_layer(const Network& network, int index, bool with_values) {
  const Layer& layer = network.layers[index];
  const Place place{layer.name};
  check_tensor(place, layer.output);
  check_unused_members(place, layer);
  check_connections(place, network, index);
  const Geometry geometry = network.geometry(layer);
  if (layer.kind <= LayerKind::kMaxPool) check_window(place, layer, geometry);
  if (layer.kind == LayerKind::kGather) check_sources(place, layer, geometry.input.elements());
  if (layer.kind == LayerKind::kConcat) check_shares(place, network, layer);
  if (layer.kind == LayerKind::kLstm) {
    place.require(!network.is_video_pipeline(), "a video pipeline's LSTM engines are taken by its own LSTM");
    check_steps(place, layer, geometry.input, with_values);
  }
  if (!with_values) return;

  check_values(place, layer.weights, weight_count(network, layer), layer.scales, scale_count(layer),
               layer.wide_weights);
  if (layer.table) place.equal("the table's size", std::ssize(layer.table->entries), 256);
  if (layer.kind == LayerKind::kConstant)
    place.equal("the number of values", std::ssize(layer.values), layer.output.shape.elements());
  if (!layer.keeps_range()) return;
  for (const TensorId id : inputs_of(layer))
    place.equal("the zero point", layer.output.zero_point, network.tensor(id).zero_point);
}

void check_frame(const Network& network) {
  const Place frame{"the frame"};
  check_tensor(frame, network.frame);
  const Shape& shape = network.frame.shape;
  if (network.is_video_pipeline()) {
    frame.require(network.takes_pictures, "a video pipeline takes pictures");
    frame.equal("the number of channels", shape.channels, 3);
  }
  frame.require(!network.takes_pictures || shape.channels == 1 || shape.channels == 3,
                "a picture has one channel or three");
  if (!network.input_scaling.empty())
    frame.equal("the number of input scales", std::ssize(network.input_scaling), shape.channels);
  if (network.photo) {
    frame.within("a photo's width", network.photo->width, shape.width, limits::kSide);
    frame.within("a photo's height", network.photo->height, shape.height, limits::kSide);
  }
  for (const ColourScale& colour : network.colours) {
    frame.within("a colour's gain", colour.gain, 0, 4095);
    frame.within("a colour's offset", colour.offset, -(1 << 20), (1 << 20) - 1);
  }
}

void check_cnn(const Network& network) {
  const Place cnn{"the CNN"};
  const bool may_be_empty = network.has_classifier() && !network.is_video_pipeline();
  cnn.within("the number of layers", std::ssize(network.layers), may_be_empty ? 0 : 1, limits::kLayers);
  const bool with_values = cnn_has_values(network);
  std::set<std::string_view> names;
  for (int index = 0; index < std::ssize(network.layers); ++index) {
    const std::string& name = network.layers[index].name;
    if (name.empty()) refuse("layer {} has no name", index);
    if (!names.insert(name).second) refuse("{}: two layers have this name", name);
    check_layer(network, index, with_values);
  }
  for (const TensorId id : network.further_outputs)
    cnn.within("an output tensor", id, 1, network.last_tensor() - 1);
  if (!network.layers.empty())
    cnn.require(network.layers.back().kind != LayerKind::kConstant, "its last layer is a constant");
}

void check_head(const Network& network) {
  const bool with_values = head_has_values(network);
  const Place lstm{"the LSTM"};
  lstm.within("the number of layers", std::ssize(network.lstm), 0, limits::kLstmLayers);
  lstm.within("the window", network.window, 1, network.is_video_pipeline() ? limits::kWindow : 1);
  lstm.within("the spacing", network.spacing, 1, network.is_video_pipeline() ? limits::kSpacing : 1);
  std::int64_t inputs = network.features();
  for (std::size_t index = 0; index < network.lstm.size(); ++index) {
    const LstmLayer& layer = network.lstm[index];
    const Place place{fmt::format("LSTM layer {}", index)};
    place.equal("the number of inputs", layer.inputs, inputs);
    check_lstm(place, layer, with_values);
    inputs = layer.hidden;
  }

  const Classifier& hd = network.classifier;
  if (hd == Classifier{} && !network.is_video_pipeline()) return;
  const Place place{"the classifier"};
  place.within("the number of inputs", inputs, 1, limits::kChannels);
  place.within("the number of dimensions", hd.dimensions, 8, limits::kDimensions);
  if (hd.dimensions % 8 != 0) refuse("{}: {} dimensions are not a multiple of 8", place.name, hd.dimensions);
  place.within("the number of classes", hd.classes, 0, limits::kClasses);
  if (!hd.class_names.empty())
    place.equal("the number of class names", std::ssize(hd.class_names), hd.classes);
  if (!with_values) return;
  const std::int64_t bytes = hd.dimensions / 8;
  place.equal("the position vectors' size in bytes", std::ssize(hd.positions), inputs * bytes);
  place.equal("the level vectors' size in bytes", std::ssize(hd.levels), kHdLevels * bytes);
  place.equal("the exemplars' size in bytes", std::ssize(hd.exemplars), hd.classes * bytes);
}

void check_forecaster(const Network& network) {
  const Place place{"the forecaster"};
  const Forecaster& forecaster = network.forecaster;
  const Shape& frame = network.frame.shape;
  place.require(network.layers.empty() && network.lstm.empty() && network.classifier == Classifier{} &&
                    network.own_classifier.empty() && !network.takes_pictures && frame.width == 1,
                "it takes rows of numbers, and no other layers");
  place.within("the number of hidden units", forecaster.hidden, 1, limits::kForecasterWidth);
  place.within("the number of inputs", frame.channels, 1, limits::kForecasterWidth);
  place.within("the number of outputs", forecaster.outputs, 1, limits::kForecasterWidth);
  if (forecaster.centres) place.equal("the number of outputs", forecaster.outputs, frame.channels);
  place.within("the horizon", forecaster.horizon, 1, limits::kSide);
  place.require(std::isfinite(forecaster.step) && forecaster.step > 0, "the step must be a positive number");
  if (forecaster.gates.empty() && forecaster.dense.empty()) return;
  place.equal("the number of the gates' weights", std::ssize(forecaster.gates), gate_weights(network));
  place.equal("the number of the dense layer's weights", std::ssize(forecaster.dense),
              dense_weights(network));
  for (const auto* weights : {&forecaster.gates, &forecaster.dense})
    place.require(std::ranges::all_of(*weights, [](float weight) { return std::isfinite(weight); }),
                  "a weight is no number");
}

}  // namespace

void validate(const Network& network) {
  check_frame(network);
  if (network.forecaster != Forecaster{}) return check_forecaster(network);
  check_cnn(network);
  check_head(network);
  const Place whole{"the network"};
  whole.within("the number of weights", count_weights(network), 0, limits::kWeights);
  whole.within("the number of constants", count_constants(network), 0, limits::kConstants);
  if (network.own_classifier.empty()) return;
  whole.require(network.is_video_pipeline(), "only a video pipeline keeps its own classifier apart");
  validate(cnn_alone(network));
}

void validate_frame(const Network& outline) { check_frame(outline); }

void validate_last_layer(const Network& outline) {
  Place{"the CNN"}.within("the number of layers", outline.last_tensor(), 1, limits::kLayers);
  check_layer(outline, outline.last_tensor() - 1, false);
}

bool has_values(const Network& network) {
  if (network.forecasts()) return !network.forecaster.gates.empty();
  const bool needs_none = std::all_of(network.layers.begin(), network.layers.end(),
                                      [](const Layer& layer) { return layer.keeps_range(); });
  return (needs_none || cnn_has_values(network)) && (!network.has_classifier() || head_has_values(network));
}

std::int64_t count_constants(const Network& network) {
  std::int64_t count = 0;
  for (const Layer& layer : network.layers)
    count += layer.kind == LayerKind::kConstant ? layer.output.shape.elements() : 0;
  return count;
}

std::int64_t count_weights(const Network& network) {
  const auto weights_of = [](const LstmLayer& layer) {
    return std::int64_t{kGates} * layer.hidden * (layer.inputs + layer.hidden);
  };
  std::int64_t count = 0;
  for (const Layer& layer : network.layers) count += weight_count(network, layer) + weights_of(layer.cell);
  for (const LstmLayer& layer : network.lstm) count += weights_of(layer);
  return count;
}

}  // namespace hydrate
