// The operators that only rearrange elements, of signals and of constants alike.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/base/error.hpp"
#include "model/network/limits.hpp"
#include "model/onnx/call.hpp"

namespace hydrate::onnx_import {
namespace {

// The axes that the node names, or else the first `count`.
Axes axes_of(const Call& call, std::size_t index, std::size_t count) {
  const int rank = rank_of(call.input(0));
  Dims axes = call.integers("axes", index);
  if (axes.empty()) {
    axes.resize(count);
    std::iota(axes.begin(), axes.end(), 0);
  }
  if (axes.size() != count) refuse("it names {} axes, but has sizes for {}", axes.size(), count);
  return axes_in(axes, rank);
}

// A size that the file wrote for its own batch.
void drop_batch(const Call& call, Dims& dims) {
  if (call.batch == 1 || !call.varies(0) || dims.empty()) return;
  if (std::ranges::count(dims, -1) > 0) {
    if (dims.front() == call.batch) dims.front() = 1;
  } else if (count_of(dims) == call.batch * count_of(dims_of(call.input(0)))) {
    auto size = std::ranges::find(dims, call.batch);
    if (size == dims.end()) size = dims.begin();
    *size /= call.batch;
  }
}

Value reshape(Call& call) {
  const Dims& old = dims_of(call.input(0));
  Dims dims = call.integers("shape", 1);
  for (std::size_t axis = 0; axis < std::min(dims.size(), old.size()); ++axis) {
    if (dims[axis] == 0 && call.integer("allowzero", 0) == 0) dims[axis] = old[axis];
  }
  drop_batch(call, dims);
  if (const auto open = std::ranges::find(dims, -1); open != dims.end()) {
    *open = 1;
    *open = count_of(old) / std::max<std::int64_t>(count_of(dims), 1);
  }
  return reshaped(call.input(0), dims);
}

Value flatten(Call& call) {
  const std::span dims(dims_of(call.input(0)));
  const std::int64_t given = call.integer("axis", 1);
  const std::int64_t axis = given == std::ssize(dims) ? given : axis_in(given, std::ssize(dims));
  return reshaped(call.input(0), {count_of(dims.first(axis)), count_of(dims.subspan(axis))});
}

Value squeeze(Call& call) {
  const Dims& dims = dims_of(call.input(0));
  const Axes axes = axes_in(call.integers("axes", 1), std::ssize(dims));
  Axes kept = axes.empty() ? long_axes(dims) : progression(std::ssize(dims));
  for (const int axis : axes) std::erase(kept, axis);
  return reshaped(call.input(0), permuted(dims, kept));
}

Value unsqueeze(Call& call) {
  Dims dims = dims_of(call.input(0));
  const Dims given = call.integers("axes", 1);
  Axes axes = axes_in(given, std::ssize(dims) + std::ssize(given));
  std::ranges::sort(axes);
  for (const int axis : axes) dims.insert(dims.begin() + axis, 1);
  return reshaped(call.input(0), dims);
}

Value transpose(Call& call) {
  const int rank = rank_of(call.input(0));
  const Axes order =
      call.attribute("perm") ? axes_in(call.integers("perm"), rank) : progression(rank, rank - 1, -1);
  if (std::ssize(order) != rank) refuse("it orders {} axes, but its input has {}", order.size(), rank);
  return call.builder.transposed(call.input(0), order);
}

Indices sliced(std::int64_t size, std::int64_t start, std::int64_t end, std::int64_t step) {
  if (step == 0) refuse("its step is 0");
  if (size == 0) return {};
  const std::int64_t back = step < 0 ? 1 : 0;
  start = std::clamp<std::int64_t>(start < 0 ? start + size : start, 0, size - back);
  end = std::clamp(end < 0 ? end + size : end, -back, size - back);
  return progression(
      ceil_div(std::max<std::int64_t>(step < 0 ? start - end : end - start, 0), std::abs(step)), start, step);
}

Value slice(Call& call) {
  Value result = call.input(0);
  const Dims starts = call.integers("starts", 1), ends = call.integers("ends", 2);
  const Dims steps = call.has(4) ? call.integers("steps", 4) : Dims(starts.size(), 1);
  if (ends.size() != starts.size() || steps.size() != starts.size())
    refuse("its starts, ends and steps differ in number");
  for (std::size_t i = 0; const int axis : axes_of(call, 3, starts.size())) {
    result = call.builder.selected(result, axis, sliced(dims_of(result)[axis], starts[i], ends[i], steps[i]));
    ++i;
  }
  return result;
}

Value split(Call& call) {
  const Value& whole = call.input(0);
  const int axis = axis_in(call.integer("axis", 0), rank_of(whole));
  const std::int64_t size = dims_of(whole)[axis], count = std::ssize(call.node.outputs);
  const Dims sizes = call.integers("split", 1);
  if (count == 0 || (!sizes.empty() && std::ssize(sizes) != count)) refuse("it needs a size for each output");
  std::vector<Value>& parts = call.further_results;
  std::int64_t start = 0;
  for (std::int64_t index = 0; index < count; ++index) {
    const std::int64_t length = sizes.empty() ? std::min(ceil_div(size, count), size - start) : sizes[index];
    if (length > size - start) refuse("its parts are longer than the axis, of {}", size);
    parts.push_back(call.builder.selected(whole, axis, progression(length, start)));
    start += length;
  }
  Value first = std::move(parts.front());
  parts.erase(parts.begin());
  return first;
}

Value gather(Call& call) {
  const Dims& picks = call.constant(1, "indices").dims;
  Dims dims = dims_of(call.input(0));
  const int axis = axis_in(call.integer("axis", 0), std::ssize(dims));
  Indices indices;
  for (const std::int64_t index : call.integers("indices", 1)) {
    if (index < -dims[axis] || index >= dims[axis])
      refuse("there is no index {} among {}", index, dims[axis]);
    indices.push_back(static_cast<int>(index < 0 ? index + dims[axis] : index));
  }
  dims.insert(dims.erase(dims.begin() + axis), picks.begin(), picks.end());
  return reshaped(call.builder.selected(call.input(0), axis, indices), dims);
}

Value expand(Call& call) {
  return call.builder.expanded(call.input(0), broadcast(dims_of(call.input(0)), call.integers("shape", 1)));
}

Value tile(Call& call) {
  Value result = call.input(0);
  const Dims repeats = call.integers("repeats", 1);
  if (std::ssize(repeats) != rank_of(result)) refuse("it needs a number of repeats for each axis");
  for (int axis = 0; axis < std::ssize(repeats); ++axis) {
    const std::int64_t size = dims_of(result)[axis];
    Indices indices = progression(count_of(Dims{size, repeats[axis]}));
    for (int& index : indices) index %= static_cast<int>(size);
    result = call.builder.selected(result, axis, indices);
  }
  return result;
}

// The element that stands for one outside an axis.
std::int64_t stand_in(const std::string& mode, std::int64_t index, std::int64_t size) {
  if (mode == "edge" || size == 1) return std::clamp<std::int64_t>(index, 0, size - 1);
  const std::int64_t period = mode == "wrap" ? size : 2 * size - 2,
                     phase = (index % period + period) % period;
  return phase < size ? phase : period - phase;
}

Value pad(Call& call) {
  const std::string mode = call.text("mode", "constant");
  if (mode != "constant" && mode != "edge" && mode != "reflect" && mode != "wrap")
    refuse("its mode is unknown");
  const std::vector<double> filling = call.numbers("value", 2);
  if (mode == "constant" && !filling.empty() && filling.front() != 0)
    refuse("it pads with {}, but only 0 is supported", filling.front());
  Value result = call.input(0);
  const Dims pads = call.integers(call.attribute("paddings") ? "paddings" : "pads", 1);
  const std::size_t count = pads.size() / 2;
  for (std::size_t i = 0; const int axis : axes_of(call, 3, count)) {
    const std::int64_t before = pads[i], after = pads[count + i], size = dims_of(result)[axis];
    ++i;
    if (mode == "constant" || size == 0) {
      result = call.builder.padded(result, axis, before, after);
      continue;
    }
    Indices indices = progression(before + size + after);
    for (int& index : indices) index = static_cast<int>(stand_in(mode, index - before, size));
    result = call.builder.selected(result, axis, indices);
  }
  return result;
}

// In single precision, as ONNX Runtime has it, since that decides the ties.
float source_place(const std::string& mode, float x, float scale, float size, float length) {
  if (mode == "asymmetric") return x / scale;
  if (mode == "align_corners") return length > 1 ? x * (size - 1) / (length - 1) : 0;
  if (mode == "tf_half_pixel_for_nn") return (x + 0.5F) / scale;
  const float centred = (x + 0.5F) / scale - 0.5F;
  if (mode == "half_pixel") return centred;
  if (mode == "pytorch_half_pixel") return length > 1 ? centred : 0;
  if (mode == "half_pixel_symmetric") return centred + size / 2 * (1 - length / (scale * size));
  refuse("its coordinate_transformation_mode is not supported");
}

float nearest(const std::string& mode, float place) {
  if (mode == "floor") return std::floor(place);
  if (mode == "ceil") return std::ceil(place);
  return mode == "round_prefer_ceil" ? std::floor(place + 0.5F) : std::ceil(place - 0.5F);
}

Value resize(Call& call) {
  if (call.text("mode", "nearest") != "nearest")
    refuse("it interpolates, but only the nearest neighbour is supported");
  if (call.text("keep_aspect_ratio_policy", "stretch") != "stretch")
    refuse("its keep_aspect_ratio_policy is not supported");
  const bool is_old = call.node.op == "Upsample" || call.opset < 11;
  const std::string mapping =
      is_old ? "asymmetric" : call.text("coordinate_transformation_mode", "half_pixel");
  Value result = call.input(0);
  std::vector<double> scales = call.numbers("scales", is_old ? 1 : 2);
  if (call.attribute("height_scale"))
    scales = {1, 1, call.real("height_scale", 1), call.real("width_scale", 1)};
  const Dims sizes = call.integers("sizes", 3);
  if (scales.empty() == sizes.empty()) refuse("it needs either scales or sizes");
  for (std::size_t i = 0; const int axis : axes_of(call, 4, scales.size() + sizes.size())) {
    const auto size = static_cast<float>(dims_of(result)[axis]);
    if (size == 0) refuse("its input is empty");
    const float scale = sizes.empty() ? static_cast<float>(scales[i]) : static_cast<float>(sizes[i]) / size;
    const std::int64_t length = sizes.empty() ? integer_of(size * scale) : sizes[i];
    ++i;
    if (scale == 1 || (axis == 0 && size == 1 && length == call.batch)) continue;
    Indices indices = progression(length);
    const std::string rounding = is_old ? (scale < 1 ? "ceil" : "floor") : call.text("nearest_mode", "");
    for (int& index : indices) {
      const float place =
          source_place(mapping, static_cast<float>(index), scale, size, static_cast<float>(indices.size()));
      index = static_cast<int>(
          std::clamp<std::int64_t>(integer_of(nearest(rounding, place)), 0, dims_of(result)[axis] - 1));
    }
    result = call.builder.selected(result, axis, indices);
  }
  return result;
}

Value move_blocks(Call& call) {
  const Dims& dims = dims_of(call.input(0));
  const std::int64_t b = call.integer("blocksize", 0);
  if (dims.size() != 4 || b < 1 || b > limits::kStride) refuse("it needs four axes and a block size");
  const std::int64_t n = dims[0], c = dims[1], h = dims[2], w = dims[3], deep = c / (b * b);
  const auto move = [&](const Dims& parts, const Axes& order, const Dims& result) {
    return reshaped(call.builder.transposed(reshaped(call.input(0), parts), order), result);
  };
  if (call.node.op == "SpaceToDepth")
    return move({n, c, h / b, b, w / b, b}, {0, 3, 5, 1, 2, 4}, {n, c * b * b, h / b, w / b});
  if (call.text("mode", "DCR") == "CRD")
    return move({n, deep, b, b, h, w}, {0, 1, 4, 2, 5, 3}, {n, deep, h * b, w * b});
  return move({n, b, b, deep, h, w}, {0, 3, 4, 1, 5, 2}, {n, deep, h * b, w * b});
}

// The order in memory of the signal that shows the most of it. An axis of one element shows nothing, and
// goes last if it holds a picture's channels.
Axes joining_order(Builder& builder, const std::vector<Value>& parts, int axis) {
  const Value& lead = *std::ranges::max_element(
      parts, {}, [](const Value& part) { return is_signal(part) ? count_of(dims_of(part)) : 0; });
  const Axes order = builder.order_of(std::get<Signal>(lead));
  const bool holds_channels = rank_of(lead) > 2 && (axis == 1 || axis == rank_of(lead) - 1);
  return dims_of(lead)[axis] == 1 && holds_channels ? with_last(order, axis) : order;
}

Value join_signals(Builder& builder, const std::vector<Value>& parts, int axis, const Dims& dims) {
  Axes order = joining_order(builder, parts, axis);
  Dims sizes = permuted(dims, order);
  auto outer = std::ranges::find(order, axis) - order.begin();
  if (count_of(std::span(sizes).subspan(outer)) > limits::kChannels) {
    order = with_last(order, axis);
    sizes = permuted(dims, order);
    outer = std::ssize(order) - 1;
  }
  const std::int64_t channels = count_of(std::span(sizes).subspan(outer));
  sizes.resize(outer);
  sizes.push_back(channels);
  const Shape shape = shape_of(sizes);
  if (shape.channels != channels)
    refuse("it joins {} channels, but may join {}", channels, limits::kChannels);

  std::vector<TensorId> inputs;
  inputs.reserve(parts.size());
  for (const Value& part : parts) inputs.push_back(builder.store(part, order));
  return stored_signal(builder.add_concat(std::move(inputs), shape), dims, order);
}

Value concat(Call& call) {
  std::vector<Value> parts = call.all_inputs();
  std::erase_if(parts, [](const Value& part) { return count_of(dims_of(part)) == 0; });
  if (parts.size() < 2) return parts.empty() ? call.input(0) : parts.front();
  Dims dims = dims_of(parts.front());
  const int axis = axis_in(call.integer("axis", 1), std::ssize(dims));
  std::int64_t length = 0;
  for (const Value& part : parts) {
    if (rank_of(part) == std::ssize(dims)) dims[axis] = dims_of(part)[axis];
    if (dims_of(part) != dims)
      refuse("the sizes {} and {} do not match", text_of(dims_of(parts.front())), text_of(dims_of(part)));
    length += dims[axis];
  }
  dims[axis] = length;
  count_of(dims);
  if (std::ranges::any_of(parts, is_signal)) return join_signals(call.builder, parts, axis, dims);
  std::vector<Constant> constants;
  constants.reserve(parts.size());
  for (const Value& part : parts) constants.push_back(std::get<Constant>(part));
  return joined(constants, axis, dims);
}

}  // namespace

Operators moving_operators() {
  return {{"Reshape", reshape},
          {"Flatten", flatten},
          {"Squeeze", squeeze},
          {"Unsqueeze", unsqueeze},
          {"Transpose", transpose},
          {"Slice", slice},
          {"Split", split},
          {"Gather", gather},
          {"Expand", expand},
          {"Tile", tile},
          {"Pad", pad},
          {"Resize", resize},
          {"Upsample", resize},
          {"DepthToSpace", move_blocks},
          {"SpaceToDepth", move_blocks},
          {"Concat", concat}};
}

}  // namespace hydrate::onnx_import
