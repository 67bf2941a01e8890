#include "model/onnx/onnx_writer_layers.hpp"

#include <algorithm>
#include <optional>

#include "model/kernels/window_taps.hpp"
#include "model/network/graph.hpp"

namespace hydrate::onnx_writer {
namespace {

template <typename Items, typename Take>
Integers integers_of(const Items& items, const Take& take) {
  Integers values(items.size());
  std::ranges::transform(items, values.begin(), take);
  return values;
}

Value channels_first(const Value& value) { return value.transposed({0, 3, 1, 2}); }
Value channels_last(const Value& value) { return value.transposed({0, 2, 3, 1}); }

// With the zero point kLargestWeight. Every runtime multiplies unsigned bytes, and none saturates on them.
Value unsigned_weights(Graph& graph, std::span<const std::int8_t> weights, const Integers& shape) {
  Bytes values(weights.size());
  std::ranges::transform(weights, values.begin(), [](std::int8_t weight) { return weight + kLargestWeight; });
  return graph.bytes(values, shape);
}

// To 32 bits. A cast there and back would do, but runtimes may drop it.
Value wrapped(const Value& value) {
  constexpr std::int64_t kHalf = std::int64_t{1} << 31;
  return value.graph->node("Mod", {value + kHalf, value.graph->integer(2 * kHalf)}) - kHalf;
}

// As requantise(). The scales, in that shape, are broadcast over the sums.
Value output_stage(const Value& sums, std::span<const ChannelScale> scales, const Integers& shape,
                   const OutputStage& stage, const std::optional<Value>& residual = {}) {
  const auto each = [&](const auto& take) { return sums.graph->integers(integers_of(scales, take), shape); };
  const Value biased = wrapped(sums + each(&ChannelScale::bias));
  const Value divisors = each([](const ChannelScale& scale) { return std::int64_t{1} << scale.shift; });
  const Value narrow = biased.floor_divided(divisors).clamped(-32768, 32767);
  Value total = narrow * each(&ChannelScale::multiplier);
  if (stage.residual_multiplier != 0 && residual) total = total + *residual * stage.residual_multiplier;
  const Value rounded = (total + (1 << (kOutputFractionBits - 1))) >> kOutputFractionBits;
  return (rounded + stage.zero_point).clamped(stage.lowest, 255);
}

// Channels first, and padded or cut to exactly what the windows cover.
Value under_windows(const Value& input, const Geometry& geometry) {
  const auto& [in, out, window, pad_value, groups] = geometry;
  const std::int64_t below =
      (out.height - 1) * window.stride_y + window.reach_y() - window.pad_top - in.height;
  const std::int64_t right =
      (out.width - 1) * window.stride_x + window.reach_x() - window.pad_left - in.width;
  return channels_first(input.padded({0, window.pad_top, window.pad_left, 0, 0, below, right, 0}, pad_value));
}

Attributes attributes_of(const Window& window) {
  return {{"kernel_shape", Integers{window.height, window.width}},
          {"strides", Integers{window.stride_y, window.stride_x}},
          {"dilations", Integers{window.dilation_y, window.dilation_x}}};
}

// The weights are [output channel][kernel row][kernel column][input channel of its group].
Value convolve(const Value& input, const Geometry& geometry, const Value& weights,
               std::uint8_t weight_zero_point) {
  Graph& graph = *input.graph;
  Attributes attributes = attributes_of(geometry.window);
  attributes["group"] = geometry.groups;
  // ONNX Runtime 1.16 crashes if the input's zero point is left out.
  const Value sums = graph.node(
      "ConvInteger",
      {under_windows(input, geometry), channels_first(weights), graph.byte(0), graph.byte(weight_zero_point)},
      attributes);
  return channels_last(sums).wide();
}

Value weighted_sums(const Layer& layer, const Value& input, const Geometry& geometry) {
  const Integers shape{geometry.output.channels, layer.window.height, layer.window.width,
                       geometry.input.channels / layer.groups};
  return convolve(input, geometry, unsigned_weights(*input.graph, layer.weights, shape), kLargestWeight);
}

Value pooled_sums(const Value& input, Geometry geometry) {
  if (geometry.window == Window{} && geometry.input == geometry.output) return input.wide();
  geometry.groups = geometry.input.channels;
  const Type ones{Element::kUint8, {geometry.groups, geometry.window.height, geometry.window.width, 1}};
  return convolve(input, geometry, input.graph->filled(ones, 1), 0);
}

Value scaled(const Network& network, const Layer& layer, const Value& input, std::span<const Value> tensors) {
  const Geometry geometry = network.geometry(layer);
  const Shape& out = geometry.output;
  const OutputStage stage = network.output_stage(layer);
  std::optional<Value> residual;
  if (layer.residual) {
    const bool broadcasts = layer.broadcasts(network.tensor(*layer.residual).shape);
    const Integers shape = batch_of(network, broadcasts ? Shape{1, 1, out.channels} : out);
    residual = tensors[*layer.residual].reshaped(shape).wide() - stage.residual_zero_point;
  }
  if (layer.kind == LayerKind::kMultiply && residual)
    return output_stage((input.wide() - geometry.pad_value) * *residual, layer.scales, {1}, stage);
  if (layer.kind == LayerKind::kConvolution)
    return output_stage(weighted_sums(layer, input, geometry), layer.scales, {out.channels}, stage, residual);
  const Value sums = pooled_sums(input, geometry);
  if (layer.counts_padding) return output_stage(sums, layer.scales, {1}, stage, residual);
  std::vector<ChannelScale> by_pixel(out.pixels());
  for (std::int64_t pixel = 0; pixel < out.pixels(); ++pixel)
    by_pixel[pixel] = layer.scales[taps_inside(geometry, pixel) - 1];
  return output_stage(sums, by_pixel, {out.height, out.width, 1}, stage, residual);
}

// The padding is one more element, after the input's.
Value gathered(const Network& network, const Layer& layer, const Value& input) {
  const Tensor& in = network.tensor(layer.input);
  const std::int64_t end = in.shape.elements();
  const auto offsets = [&](const std::vector<int>& sources, std::size_t rank) {
    Integers shape(rank, 1);
    shape[0] = std::ssize(sources);
    return input.graph->integers(
        integers_of(sources, [&](int at) { return at == Sources::kPadding ? end : at; }), shape);
  };
  const Value rows = offsets(layer.sources.rows, 3);
  const Value pixels = rows + offsets(layer.sources.columns, 2);
  const Value indices = (pixels + offsets(layer.sources.channels, 1)).clamped(0, end);
  return input.reshaped({network.window, end}).padded({0, 0, 0, 1}, in.zero_point).at(indices, 1);
}

Value concatenated(const Network& network, const Layer& layer, std::span<const Value> tensors) {
  const Shape& out = layer.output.shape;
  std::vector<Value> shares;
  for (const TensorId id : inputs_of(layer))
    shares.push_back(tensors[id].reshaped({network.window, out.height, out.width, -1}));
  return tensors[0].graph->node("Concat", shares, {{"axis", 3}});
}

Value stepped(const Network& network, const Layer& layer, const Value& input) {
  const Shape in = network.geometry(layer).input;
  const Value rows =
      input.reshaped({in.height, in.channels}).padded({0, 0, 0, layer.cell.inputs - in.channels}, 0);
  return write_lstm(layer.cell, rows, layer.reversed)
      .padded({0, 0, 0, layer.output.shape.channels - layer.cell.hidden}, 0)
      .reshaped(batch_of(network, layer.output.shape));
}

// As lstm_cell(), for gates of [hidden unit][gate].
Value advance_cells(const Value& gates, Value& cells) {
  Graph& graph = *gates.graph;
  const Value table = graph.bytes(sigmoid_table(), {256}).wide();
  const Value opened = table.at(gates);
  const auto gate = [&](int index) { return opened.at(graph.integer(index), 1); };
  const Value kept = (gate(1) * cells + 128) >> 8;
  const Value candidate = gate(2) - 128;
  const Value added = (gate(0) * candidate + 8) >> 4;
  cells = (kept + added).clamped(-32768, 32767);
  const Value squashed = table.at((((cells + 32) >> 6) + 128).clamped(0, 255)) - 128;
  return (((gate(3) * squashed + 128) >> 8) + kHiddenZeroPoint).as(Element::kUint8);
}

// The file keeps hypervectors packed, and this gives truth values of [vector][dimension].
Value unpacked(Graph& graph, const Bytes& vectors, int dimensions) {
  Bytes bits(256 * 8);
  for (std::size_t index = 0; index < bits.size(); ++index) bits[index] = (index / 8) >> (index % 8) & 1;
  const Value table = graph.bytes(bits, {256, 8}).as(Element::kBool);
  return table.at(graph.bytes(vectors, {std::ssize(vectors)}).as(Element::kInt32)).reshaped({-1, dimensions});
}

Value sum_along(const Value& values, std::int64_t axis) {
  return values.graph->node("ReduceSum", {values, values.graph->list({axis})}, {{"keepdims", 0}});
}

Value count_differences(const Value& left, const Value& right, std::int64_t axis) {
  return sum_along(left.graph->node("Xor", {left, right}).as(Element::kInt32), axis);
}

}  // namespace

Value write_frame(const Network& network, const Value& pixels) {
  Graph& graph = *pixels.graph;
  const int channels = network.frame.shape.channels;
  Value colours = pixels.wide();
  if (channels == 1) {
    const Value weighted = colours * graph.list({77, 150, 29});  // as grey_of()
    colours = ((sum_along(weighted, 3) + 128) >> 8).reshaped(batch_of(network, network.frame.shape));
  }
  const auto scales = std::span(network.colours).first(channels);
  const Value gained = colours * graph.list(integers_of(scales, &ColourScale::gain));
  return ((gained + graph.list(integers_of(scales, &ColourScale::offset))) >> 8)
      .clamped(0, 255)
      .as(Element::kUint8);
}

Value write_layer(const Network& network, const Layer& layer, std::span<const Value> tensors) {
  Graph& graph = *tensors[0].graph;
  if (layer.kind == LayerKind::kConstant) {
    const Shape& out = layer.output.shape;
    const Value values = graph.bytes(layer.values, {out.height, out.width, out.channels});
    return graph.node("Expand", {values, graph.list(batch_of(network, out))});
  }
  Value input = tensors[layer.input];
  if (layer.kind == LayerKind::kGather) return gathered(network, layer, input);
  if (layer.kind == LayerKind::kConcat) return concatenated(network, layer, tensors);
  if (layer.kind == LayerKind::kLstm) return stepped(network, layer, input);
  if (layer.input_view) input = input.reshaped(batch_of(network, *layer.input_view));
  if (layer.kind == LayerKind::kMaxPool)
    return channels_last(
        graph.node("MaxPool", {under_windows(input, network.geometry(layer))}, attributes_of(layer.window)));
  const Value values = scaled(network, layer, input, tensors);
  return layer.table ? graph.bytes(layer.table->entries, {256}).at(values) : values.as(Element::kUint8);
}

Value write_lstm(const LstmLayer& layer, const Value& inputs, bool reversed) {
  Graph& graph = *inputs.graph;
  const int width = layer.inputs + layer.hidden;
  const Value weights =
      unsigned_weights(graph, layer.weights, {kGates * layer.hidden, width}).transposed({1, 0});
  const auto step = [&](const Value& input, std::vector<Value>& states) {
    Value& hidden = states[0];
    const Value operand = graph.node("Concat", {input, hidden}, {{"axis", 0}}).reshaped({1, width});
    const Value sums =
        graph.node("MatMulInteger", {operand, weights, graph.byte(0), graph.byte(kLargestWeight)});
    const Integers shape{layer.hidden, kGates};
    hidden =
        advance_cells(output_stage(sums.reshaped(shape).wide(), layer.scales, shape, kGateStage), states[1]);
    return hidden;
  };
  const Type hidden{Element::kUint8, {layer.hidden}};
  const Type cells{Element::kInt64, {layer.hidden}};
  return graph.scan({inputs,
                     {Element::kUint8, {layer.inputs}},
                     hidden,
                     {{hidden, kHiddenZeroPoint}, {cells}},
                     reversed,
                     step});
}

Value write_encoder(const Classifier& classifier, const Value& features, std::int64_t count) {
  Graph& graph = *features.graph;
  const int dimensions = classifier.dimensions;
  const Value positions = unpacked(graph, classifier.positions, dimensions);
  const Value levels = unpacked(graph, classifier.levels, dimensions);
  const Value odd = unpacked(graph, Bytes(dimensions / 8, 0xAA), dimensions).reshaped({dimensions}).wide();
  const auto step = [&](const Value& row, std::vector<Value>& /*states*/) {
    const Value ones = count_differences(positions, levels.at(row.wide()), 0).wide();
    return graph.node("Greater", {ones * 2 + odd, graph.integer(count)});  // as majority()
  };
  return graph.scan({features, {Element::kUint8, {count}}, {Element::kBool, {dimensions}}, {}, false, step});
}

Value write_distances(const Classifier& classifier, const Value& encoded) {
  Graph& graph = *encoded.graph;
  const Value exemplars = unpacked(graph, classifier.exemplars, classifier.dimensions);
  const auto step = [&](const Value& row, std::vector<Value>& /*states*/) {
    return count_differences(exemplars, row, 1);
  };
  const Type distances{Element::kInt32, {classifier.classes}};
  return sum_along(
      graph.scan({encoded, {Element::kBool, {classifier.dimensions}}, distances, {}, false, step}), 0);
}

}  // namespace hydrate::onnx_writer
