#include "model/network/validate.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <string_view>

#include "model/base/error.hpp"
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
  return std::any_of(network.layers.begin(), network.layers.end(),
                     [](const Layer& layer) { return !layer.weights.empty() || !layer.scales.empty(); });
}

bool head_has_values(const Network& network) {
  const Classifier& hd = network.classifier;
  return !hd.positions.empty() || !hd.levels.empty() || !hd.exemplars.empty() ||
         std::any_of(network.lstm.begin(), network.lstm.end(),
                     [](const LstmLayer& layer) { return !layer.weights.empty() || !layer.scales.empty(); });
}

void check_tensor(const Place& place, const Tensor& tensor) {
  place.within("the height", tensor.shape.height, 1, limits::kSide);
  place.within("the width", tensor.shape.width, 1, limits::kSide);
  place.within("the number of channels", tensor.shape.channels, 1, limits::kChannels);
  place.within("the size in bytes", tensor.shape.elements(), 1, limits::kTensorBytes);
  place.require(std::isfinite(tensor.step) && tensor.step > 0, "the step must be a positive number");
}

// Not zero for a value that is no weight. It has no branch, so a loop over it is vectorised.
std::uint8_t fault_of(std::int8_t weight) {
  const auto magnitude = static_cast<std::uint8_t>(weight < 0 ? -weight : weight);
  return magnitude & ((magnitude - 1) | 2 * kLargestWeight);
}

void check_values(const Place& place, std::span<const std::int8_t> weights, std::int64_t weights_due,
                  std::span<const ChannelScale> scales, std::int64_t scales_due) {
  place.equal("the number of weights", std::ssize(weights), weights_due);
  place.equal("the number of scales", std::ssize(scales), scales_due);
  std::uint8_t faults = 0;
  for (const std::int8_t weight : weights) faults |= fault_of(weight);
  if (faults != 0) {
    const auto bad = std::find_if(weights.begin(), weights.end(), fault_of);
    refuse("{}: weight {} is {}, but must be 0 or a power of two up to {}", place.name, bad - weights.begin(),
           *bad, kLargestWeight);
  }
  for (const ChannelScale& scale : scales) place.within("a scale's shift", scale.shift, 0, 31);
}

// Along one axis, every window must touch the input.
void check_axis(const Place& place, std::string_view axis, int input, int output, int size, int stride,
                int pad) {
  place.within(fmt::format("the window's {}", axis), size, 1, limits::kSide);
  place.within(fmt::format("the stride in {}", axis), stride, 1, limits::kSide);
  place.within(fmt::format("the padding in {}", axis), pad, 0, size - 1);
  place.within(fmt::format("the output's {}", axis), output, 1, (input + pad - 1) / stride + 1);
}

void check_layer(const Network& network, int index, bool with_values) {
  const Layer& layer = network.layers[index];
  const Place place{layer.name};
  check_tensor(place, layer.output);
  place.within("the input tensor", layer.input, 0, index);
  const Geometry geometry = network.geometry(layer);
  const auto& [in, out, window, pad_value] = geometry;
  check_axis(place, "height", in.height, out.height, window.height, window.stride_y, window.pad_top);
  check_axis(place, "width", in.width, out.width, window.width, window.stride_x, window.pad_left);
  place.within("the residual multiplier", layer.residual_multiplier, 0, (1 << kResidualMultiplierBits) - 1);

  if (layer.kind == LayerKind::kConvolution) {
    place.within("the number of weights per output", geometry.weights_per_output(), 1,
                 limits::kWeightsPerOutput);
    if (layer.residual) {
      place.within("the residual tensor", *layer.residual, 0, index);
      place.require(*layer.residual != layer.input, "the residual must be another tensor than the input");
      place.require(network.tensor(*layer.residual).shape == out,
                    "the residual must have the output's shape");
    }
    if (with_values) {
      check_values(place, layer.weights, out.channels * geometry.weights_per_output(), layer.scales,
                   out.channels);
    }
    return;
  }
  place.require(!layer.residual, "a pool takes no residual");
  place.equal("the number of channels", out.channels, in.channels);
  place.within("the window's area", std::int64_t{window.height} * window.width, 1, limits::kWeightsPerOutput);
  if (layer.kind == LayerKind::kMaxPool) {
    place.require(!layer.relu, "a max pool takes no ReLU");
    place.equal("the zero point", layer.output.zero_point, network.tensor(layer.input).zero_point);
  }
  if (with_values)
    check_values(place, layer.weights, 0, layer.scales, layer.kind == LayerKind::kMaxPool ? 0 : 1);
}

void check_cnn(const Network& network) {
  const Place frame{"the frame"};
  check_tensor(frame, network.frame);
  frame.equal("the number of channels", network.frame.shape.channels, 3);
  for (const ColourScale& colour : network.colours) {
    frame.within("a colour's gain", colour.gain, 0, 4095);
    frame.within("a colour's offset", colour.offset, -(1 << 20), (1 << 20) - 1);
  }

  Place{"the CNN"}.within("the number of layers", std::ssize(network.layers), 1, limits::kLayers);
  const bool with_values = cnn_has_values(network);
  std::set<std::string_view> names;
  for (int index = 0; index < std::ssize(network.layers); ++index) {
    const std::string& name = network.layers[index].name;
    if (name.empty()) refuse("layer {} has no name", index);
    if (!names.insert(name).second) refuse("{}: two layers have this name", name);
    check_layer(network, index, with_values);
  }
}

void check_head(const Network& network) {
  const bool with_values = head_has_values(network);
  const Place lstm{"the LSTM"};
  lstm.within("the number of layers", std::ssize(network.lstm), 1, limits::kLstmLayers);
  lstm.within("the window", network.window, 1, limits::kWindow);
  std::int64_t inputs = network.features();
  for (std::size_t index = 0; index < network.lstm.size(); ++index) {
    const LstmLayer& layer = network.lstm[index];
    const Place place{fmt::format("LSTM layer {}", index)};
    place.within("the number of inputs", inputs, 1, limits::kChannels);
    place.equal("the number of inputs", layer.inputs, inputs);
    place.within("the number of hidden units", layer.hidden, 1, limits::kLstmHidden);
    const std::int64_t rows = kGates * layer.hidden;
    if (with_values) check_values(place, layer.weights, rows * (inputs + layer.hidden), layer.scales, rows);
    inputs = layer.hidden;
  }

  const Classifier& hd = network.classifier;
  const Place place{"the classifier"};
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

}  // namespace

void validate(const Network& network) {
  check_cnn(network);
  check_head(network);
  Place{"the network"}.within("the number of weights", count_weights(network), 1, limits::kWeights);
}

bool has_values(const Network& network) {
  const bool needs_none = std::all_of(network.layers.begin(), network.layers.end(),
                                      [](const Layer& layer) { return layer.kind == LayerKind::kMaxPool; });
  return (needs_none || cnn_has_values(network)) && head_has_values(network);
}

std::int64_t count_weights(const Network& network) {
  std::int64_t count = 0;
  for (const Layer& layer : network.layers) {
    if (layer.kind != LayerKind::kConvolution) continue;
    count += layer.output.shape.channels * network.geometry(layer).weights_per_output();
  }
  for (const LstmLayer& layer : network.lstm) {
    count += std::int64_t{kGates} * layer.hidden * (layer.inputs + layer.hidden);
  }
  return count;
}

}  // namespace hydrate
