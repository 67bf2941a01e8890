// Convolutions, pools and reductions.
#include <algorithm>
#include <array>

#include "model/base/error.hpp"
#include "model/network/limits.hpp"
#include "model/onnx/arithmetic.hpp"
#include "model/onnx/call.hpp"

namespace hydrate::onnx_import {
namespace {

// How a window slides along one axis.
struct Slide {
  std::int64_t inputs = 1, taps = 1, stride = 1, dilation = 1, before = 0, after = 0, outputs = 1;

  std::int64_t reach() const { return (taps - 1) * dilation + 1; }
  std::int64_t end() const { return (outputs - 1) * stride + reach() - before; }  // of the last window
  bool is_padded() const { return before > 0 || end() > inputs; }
  bool overhangs_padding() const { return end() > inputs + after; }
  bool always_overlaps() const { return before < reach() && end() - reach() < inputs; }
};

// A window over [pictures, channels, height, width]. One of one axis lies along the width.
struct Sliding {
  Value input;
  std::array<Slide, 2> slides;
  int rank = 4;  // in the file
};

Dims sizes_within(const Call& call, const char* name, std::size_t count, int least, int most) {
  Dims sizes = call.integers(name);
  if (sizes.empty()) sizes.assign(count, least);
  if (sizes.size() != count) refuse("it has {} {}, but needs {}", sizes.size(), name, count);
  if (std::ranges::min(sizes) < least || std::ranges::max(sizes) > most)
    refuse("its {} are {}, but must be from {} to {}", name, text_of(sizes), least, most);
  return sizes;
}

void count_outputs(const Call& call, Slide& slide) {
  const std::string padding = call.text("auto_pad", "NOTSET");
  if (padding == "SAME_UPPER" || padding == "SAME_LOWER") {
    slide.outputs = ceil_div(slide.inputs, slide.stride);
    slide.before = 0;
    const std::int64_t total = std::max<std::int64_t>(slide.end() - slide.inputs, 0);
    slide.before = padding == "SAME_UPPER" ? total / 2 : total - total / 2;
    slide.after = total - slide.before;
    return;
  }
  if (padding != "NOTSET" && padding != "VALID") refuse("its auto_pad is unknown");
  if (padding == "VALID") slide.before = slide.after = 0;
  const bool rounds_up = call.integer("ceil_mode", 0) != 0;
  const std::int64_t room =
      slide.before + slide.inputs + slide.after - slide.reach() + (rounds_up ? slide.stride - 1 : 0);
  if (room < 0) refuse("its window of {} is larger than its input of {}", slide.reach(), slide.inputs);
  slide.outputs = room / slide.stride + 1;
  if (rounds_up && slide.end() - slide.reach() >= slide.inputs) --slide.outputs;
}

void require_few_axes(const Dims& kernel) {
  if (kernel.size() > 2) refuse("its window has {} axes, but only 1 or 2 are supported", kernel.size());
}

Sliding sliding_of(const Call& call, const Dims& kernel) {
  require_few_axes(kernel);
  const Signal& input = call.signal(0);
  const std::size_t count = kernel.size();
  if (count == 0 || input.dims.size() != count + 2)
    refuse("its window {} does not suit its input {}", text_of(kernel), text_of(input.dims));

  if (std::ranges::min(kernel) < 1 || std::ranges::max(kernel) > limits::kSide)
    refuse("its window is {}, but a side must be from 1 to {}", text_of(kernel), limits::kSide);
  const Dims strides = sizes_within(call, "strides", count, 1, limits::kStride);
  const Dims dilations = sizes_within(call, "dilations", count, 1, limits::kStride);
  const Dims pads = sizes_within(call, "pads", 2 * count, 0, limits::kSide);
  Sliding sliding{
      reshaped(input, {input.dims[0], input.dims[1], count == 2 ? input.dims[2] : 1, input.dims.back()}),
      {},
      static_cast<int>(count) + 2};
  for (std::size_t i = 0; i < count; ++i) {
    Slide& slide = sliding.slides[2 - count + i];
    slide = {input.dims[2 + i], kernel[i], strides[i], dilations[i], pads[i], pads[count + i]};
    count_outputs(call, slide);
  }
  return sliding;
}

// Makes the zeros of a Pad node before it the window's own padding.
void absorb_padding(Builder& builder, Sliding& sliding) {
  for (int axis = 2; Slide & slide : sliding.slides) {
    sliding.input = builder.aligned(builder.settled(std::get<Signal>(sliding.input)));
    const Indices& offsets = std::get<Signal>(sliding.input).factors[axis];
    const auto is_real = [](int offset) { return offset != Sources::kPadding; };
    const std::int64_t before = std::find_if(offsets.begin(), offsets.end(), is_real) - offsets.begin();
    const std::int64_t after = std::find_if(offsets.rbegin(), offsets.rend(), is_real) - offsets.rbegin();
    Slide wider = slide;
    wider.inputs -= before + after;
    wider.before += before;
    wider.after += after;
    if (wider.inputs > 0 && wider.always_overlaps()) {
      slide = wider;
      sliding.input = builder.padded(sliding.input, axis, -before, -after);
    }
    ++axis;
  }
}

// The reverse, for padding that a layer cannot do itself.
void write_out_padding(Builder& builder, Sliding& sliding) {
  for (int axis = 2; Slide & slide : sliding.slides) {
    sliding.input = builder.padded(sliding.input, axis++, slide.before, slide.after);
    slide.inputs += slide.before + slide.after;
    slide.before = slide.after = 0;
  }
}

// Several pictures, as of a clip, lie one above the other, each with its padding written out. The windows
// that straddle two give rows that nothing reads. A max pool repeats the edge, which changes no maximum.
void stack_pictures(Builder& builder, Sliding& sliding, const Layer& layer) {
  Slide& y = sliding.slides[0];
  const bool repeats_edge = layer.kind == LayerKind::kMaxPool;
  if (y.is_padded() && (!layer.counts_padding || (repeats_edge && y.dilation > 1)))
    refuse("its padding is not supported over several pictures at once");
  Indices rows = progression(round_up(y.before + std::max(y.inputs, y.end()), y.stride), -y.before);
  for (int& row : rows) {
    const int inside = std::clamp(row, 0, static_cast<int>(y.inputs) - 1);
    row = row == inside || repeats_edge ? inside : Sources::kPadding;
  }
  sliding.input = builder.selected(sliding.input, 2, rows);
  y.before = 0;
  y.inputs = dims_of(sliding.input)[0] * std::ssize(rows);
  y.outputs = y.inputs / y.stride;
}

Value add_window(Builder& builder, Sliding sliding, std::int64_t channels, Layer layer, Recipe recipe = {}) {
  const Axes channels_last{0, 2, 3, 1};
  const auto& [y, x] = sliding.slides;
  const std::int64_t pictures = dims_of(sliding.input)[0], rows = y.outputs;
  if (pictures > 1) stack_pictures(builder, sliding, layer);
  const auto narrow = [](std::int64_t size) { return static_cast<int>(size); };
  Signal result = stored_signal(0, {pictures, channels, y.outputs / pictures, x.outputs}, channels_last);
  layer.input_view = {narrow(y.inputs), narrow(x.inputs), narrow(dims_of(sliding.input)[1])};
  layer.input = builder.store(builder.transposed(sliding.input, channels_last), *layer.input_view);
  layer.output.shape = {narrow(y.outputs), narrow(x.outputs), narrow(channels)};
  layer.window = {narrow(y.taps),   narrow(x.taps),   narrow(y.stride),   narrow(x.stride),
                  narrow(y.before), narrow(x.before), narrow(y.dilation), narrow(x.dilation)};
  result.tensor = builder.add(std::move(layer), std::move(recipe));
  const Value valid = builder.selected(result, 2, progression(rows));
  return sliding.rank == 4 ? valid : reshaped(valid, {pictures, channels, x.outputs});
}

// Weights that nothing defines get their size from the node's output, if the file declares that.
Constant kernel_of(const Call& call, std::int64_t groups) {
  if (!call.has(1) || !call.inputs[1]->is_undefined || !call.declared || call.declared->dims.size() < 2 ||
      rank_of(call.input(0)) < 2)
    return call.constant(1, "weights");
  Dims dims = call.integers("kernel_shape");
  dims.insert(dims.begin(), {call.declared->dims[1], dims_of(call.input(0))[1] / groups});
  return call.parameter(1, "weights", dims);
}

Value convolution(Call& call) {
  require_few_axes(call.integers("kernel_shape"));
  const std::int64_t groups = sizes_within(call, "group", 1, 1, limits::kChannels).front();
  const Constant kernel = kernel_of(call, groups);
  if (kernel.dims.size() < 3) refuse("its weights {} have no window", text_of(kernel.dims));
  Sliding sliding = sliding_of(call, {kernel.dims.begin() + 2, kernel.dims.end()});
  const std::int64_t outputs = kernel.dims[0], inputs = kernel.dims[1];
  if (inputs * groups != dims_of(sliding.input)[1] || outputs % groups != 0) {
    refuse("its weights {} in {} groups do not suit its input {}", text_of(kernel.dims), groups,
           text_of(dims_of(call.input(0))));
  }
  Builder& builder = call.builder;
  builder.use_as_weights(kernel);
  absorb_padding(builder, sliding);
  if (!std::ranges::all_of(sliding.slides, &Slide::always_overlaps)) write_out_padding(builder, sliding);

  Recipe recipe{{[=](FloatLayer& layer) {
    const std::int64_t taps = layer.weights.columns / inputs;
    for (std::int64_t output = 0, index = 0; output < outputs; ++output) {
      for (std::int64_t input = 0; input < inputs; ++input) {
        for (std::int64_t tap = 0; tap < taps; ++tap)
          layer.weights[output][tap * inputs + input] = static_cast<float>(kernel[index++]);
      }
    }
  }}};
  if (call.has(2)) recipe.fills.push_back(builder.scaling(scalar(1), call.parameter(2, "bias", {outputs})));
  return add_window(builder, std::move(sliding), outputs, {.groups = static_cast<int>(groups)},
                    std::move(recipe));
}

Value max_pool(Call& call) {
  Sliding sliding = sliding_of(call, call.integers("kernel_shape"));
  const Signal input = call.builder.settled(std::get<Signal>(sliding.input));
  sliding.input = input;
  // After a ReLU no value is below zero, so to pad with zeros is to ignore the padding.
  const bool is_dense =
      std::ranges::all_of(sliding.slides, [](const Slide& slide) { return slide.dilation == 1; });
  if (is_dense && call.builder.is_rectified(input.tensor)) absorb_padding(call.builder, sliding);
  return add_window(call.builder, sliding, input.dims[1], {.kind = LayerKind::kMaxPool});
}

Value average_pool(Call& call) {
  Sliding sliding = sliding_of(call, call.integers("kernel_shape"));
  const auto any = [&](auto holds) { return std::ranges::any_of(sliding.slides, holds); };
  bool counts_padding = call.integer("count_include_pad", 0) != 0 || !any(&Slide::is_padded);
  if (counts_padding && any(&Slide::overhangs_padding)) {
    // What ceil_mode adds beyond the padding never counts.
    write_out_padding(call.builder, sliding);
    counts_padding = false;
  }
  if (counts_padding) absorb_padding(call.builder, sliding);
  return add_window(call.builder, sliding, dims_of(sliding.input)[1],
                    {.kind = LayerKind::kAveragePool, .counts_padding = counts_padding});
}

// A pool whose window is the reduced axes. They are moved to the front unless they lie side by side.
Value reduced(Builder& builder, const Signal& input, const Axes& axes, LayerKind kind) {
  Dims dims = input.dims;
  for (const int axis : axes) dims[axis] = 1;
  if (dims == input.dims) return input;
  const auto is_reduced = [&](int axis) { return dims[axis] != input.dims[axis]; };
  Axes order = builder.order_of(input);
  Dims outer, window, inner;
  const auto share_out = [&] {
    outer = window = inner = {};
    bool is_adjacent = true;
    for (const int axis : order) {
      if (input.dims[axis] == 1) continue;
      is_adjacent &= !is_reduced(axis) || inner.empty();
      (is_reduced(axis) ? window : window.empty() ? outer : inner).push_back(input.dims[axis]);
    }
    return is_adjacent && count_of(outer) <= limits::kSide;
  };
  if (!share_out()) {
    std::ranges::sort(order, {}, [&](int axis) { return std::pair(!is_reduced(axis), axis); });
    share_out();
  }
  const auto rows = static_cast<int>(count_of(outer)), area = static_cast<int>(count_of(window));
  const int width = rows > 1 ? area : static_cast<int>(window.back()), height = area / width;
  const Shape view{rows * height, width, static_cast<int>(count_of(inner))};
  const TensorId result = builder.add({.kind = kind,
                                       .input = builder.store(builder.transposed(input, order), view),
                                       .window = {height, width},
                                       .output = {{rows, 1, view.channels}},
                                       .input_view = view});
  return stored_signal(result, dims, order);
}

Operator global_pool(LayerKind kind) {
  return [=](Call& call) {
    const Signal& input = call.signal(0);
    return reduced(call.builder, input, progression(std::max(rank_of(input) - 2, 0), 2), kind);
  };
}

Operator reduction(LayerKind kind) {
  return [=](Call& call) {
    const Signal& input = call.signal(0);
    Axes kept = progression(rank_of(input));
    Axes axes = axes_in(call.integers("axes", 1), rank_of(input));
    if (axes.empty() && call.integer("noop_with_empty_axes", 0) == 0) axes = kept;
    if (call.integer("keepdims", 1) == 0) {
      for (const int axis : axes) std::erase(kept, axis);
    }
    const Value result = reduced(call.builder, input, axes, kind);
    return reshaped(result, permuted(dims_of(result), kept));
  };
}

Value reduce_sum(Call& call) {
  const Value mean = reduction(LayerKind::kAveragePool)(call);
  const std::int64_t terms = count_of(dims_of(call.input(0))) / count_of(dims_of(mean));
  return product(call.builder, mean, scalar(static_cast<double>(terms)));
}

}  // namespace

Operators window_operators() {
  return {{"Conv", convolution},
          {"MaxPool", max_pool},
          {"AveragePool", average_pool},
          {"GlobalMaxPool", global_pool(LayerKind::kMaxPool)},
          {"GlobalAveragePool", global_pool(LayerKind::kAveragePool)},
          {"ReduceMax", reduction(LayerKind::kMaxPool)},
          {"ReduceMean", reduction(LayerKind::kAveragePool)},
          {"ReduceSum", reduce_sum}};
}

}  // namespace hydrate::onnx_import
