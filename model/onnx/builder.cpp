#include "model/onnx/builder.hpp"

#include <algorithm>
#include <numeric>

#include "model/base/error.hpp"
#include "model/network/limits.hpp"

namespace hydrate::onnx_import {
namespace {

constexpr std::int64_t kMostEntries = 1 << 25;
constexpr int kMostSteps = 8 * limits::kLayers;  // most are fused away

std::int64_t entries_of(const Dims& sizes) { return std::reduce(sizes.begin(), sizes.end()); }

Dims sides_of(const Shape& shape) { return {shape.height, shape.width, shape.channels}; }

}  // namespace

Value reshaped(Value value, const Dims& dims) {
  if (count_of(dims) != count_of(dims_of(value)))
    refuse("a tensor of {} cannot take the size {}", text_of(dims_of(value)), text_of(dims));
  std::visit([&](auto& each) { each.dims = dims; }, value);
  return value;
}

Signal stored_signal(TensorId tensor, const Dims& dims, const Axes& order) {
  if (count_of(dims) == 0) refuse("its result is empty: {}", text_of(dims));
  return {tensor, dims, stored_factors(dims, order)};
}

Signal plain_signal(TensorId tensor, const Dims& dims) {
  return stored_signal(tensor, dims, progression(std::ssize(dims)));
}

bool Builder::is_rectified(TensorId id) const {
  return id > 0 && draft_.outline.layers[id - 1].relu && !draft_.outline.layers[id - 1].table;
}

void Builder::spend(std::int64_t entries) {
  spent_ += entries;
  if (spent_ > kMostEntries)
    throw TooLarge(
        fmt::format("{}: the graph's tensors take over {} indices to follow", node_, kMostEntries));
}

void Builder::spend_on_copy(const Value& value) {
  if (const auto* signal = std::get_if<Signal>(&value)) spend(entries_of(sizes_of(signal->factors)));
}

void Builder::use(const Constant& constant) {
  if (draft_.absence.empty()) draft_.absence = constant.absence;
}

void Builder::use_as_weights(const Constant& constant) {
  use(constant);
  if (draft_.absence.empty() && constant.is_filler)
    draft_.absence = "ConstantOfShape nodes stand in their place";
}

TensorId Builder::add(Layer layer, Recipe recipe) {
  if (draft_.outline.last_tensor() >= kMostSteps)
    throw TooLarge(fmt::format("{}: the graph has over {} steps", node_, kMostSteps));
  layer.name = layer.name.empty() ? node_ : layer.name;
  draft_.outline.layers.push_back(std::move(layer));
  draft_.recipes.push_back(std::move(recipe));
  return draft_.outline.last_tensor();
}

TensorId Builder::add_stage(TensorId input, const Shape& shape, Layer layer, Recipe recipe) {
  if (layer.kind != LayerKind::kMultiply) layer.kind = LayerKind::kAveragePool;
  layer.input = input;
  layer.input_view = layer.output.shape = shape;
  return add(std::move(layer), std::move(recipe));
}

TensorId Builder::add_concat(std::vector<TensorId> inputs, const Shape& shape) {
  // An LSTM's range is fixed, so its output is rescaled where it joins others.
  const auto is_from_lstm = [&](TensorId id) {
    const std::vector<Layer>& layers = draft_.outline.layers;
    while (id > 0 && layers[id - 1].keeps_range()) id = layers[id - 1].input;
    return id > 0 && layers[id - 1].kind == LayerKind::kLstm;
  };
  if (!std::ranges::all_of(inputs, is_from_lstm)) {
    for (TensorId& id : inputs) {
      if (is_from_lstm(id)) id = add_stage(id, tensor_shape(id), {.name = node_ + ".range"});
    }
  }
  return add({.kind = LayerKind::kConcat,
              .input = inputs.front(),
              .output = {shape},
              .further_inputs = {inputs.begin() + 1, inputs.end()}});
}

Fill Builder::scaling(const Constant& slopes, const Constant& offsets) {
  use(slopes);
  use(offsets);
  return [=](FloatLayer& layer) {
    const std::int64_t slope_count = count_of(slopes.dims), offset_count = count_of(offsets.dims);
    for (int row = 0; row < layer.weights.rows; ++row) {
      const double slope = slopes[row % slope_count];
      layer.bias[row] = static_cast<float>(layer.bias[row] * slope + offsets[row % offset_count]);
      if (slope == 1) continue;
      for (float& weight : std::span(layer.weights[row], layer.weights.columns))
        weight *= static_cast<float>(slope);
    }
  };
}

TensorId Builder::add_scaling(TensorId input, const Shape& shape, const Constant& slopes,
                              const Constant& offsets) {
  return add({.input = input, .output = {shape}, .input_view = shape, .groups = shape.channels},
             {.fills = {scaling(slopes, offsets)}, .only_scales = true});
}

Value Builder::transposed(const Value& value, const Axes& order) {
  const Dims dims = permuted(dims_of(value), order);
  Axes moved;
  for (const int axis : long_axes(dims)) moved.push_back(order[axis]);
  if (std::ranges::is_sorted(moved)) return reshaped(value, dims);
  if (const auto* constant = std::get_if<Constant>(&value)) return onnx_import::transposed(*constant, order);
  Signal source = aligned(std::get<Signal>(value));
  Signal result{source.tensor, dims, {}, source.curve};
  for (const int axis : order) result.factors.push_back(std::move(source.factors[axis]));
  return result;
}

Value Builder::selected(const Value& value, int axis, const Indices& indices) {
  Dims dims = dims_of(value);
  spend(std::ssize(indices));
  if (std::ssize(indices) == dims[axis] && indices == progression(dims[axis])) return value;
  dims[axis] = std::ssize(indices);
  if (count_of(dims) == 0) return listed(dims, {});
  if (const auto* constant = std::get_if<Constant>(&value))
    return onnx_import::selected(*constant, axis, indices);
  // A curve is applied first: once for all slices, and not to the padding.
  Signal result = aligned(settled(std::get<Signal>(value)));
  Indices offsets = indices;
  for (int& offset : offsets) offset = offset == Sources::kPadding ? offset : result.factors[axis][offset];
  result.factors[axis] = std::move(offsets);
  result.dims = dims;
  return result;
}

Value Builder::padded(const Value& value, int axis, std::int64_t before, std::int64_t after) {
  const std::int64_t size = dims_of(value)[axis];
  Indices indices = progression(before + size + after);
  for (int& index : indices)
    index = index < before || index >= before + size ? Sources::kPadding : static_cast<int>(index - before);
  return selected(value, axis, indices);
}

Value Builder::expanded(Value value, const Dims& dims) {
  if (const auto* constant = std::get_if<Constant>(&value)) return onnx_import::expanded(*constant, dims);
  value = reshaped(value, with_rank(dims_of(value), dims.size()));
  for (int axis = 0; axis < std::ssize(dims); ++axis) {
    if (dims_of(value)[axis] != dims[axis]) value = selected(value, axis, progression(dims[axis], 0, 0));
  }
  return value;
}

Signal Builder::aligned(Signal signal) {
  spend(entries_of(signal.dims));
  if (auto factors = regrouped(signal.factors, signal.dims)) {
    signal.factors = std::move(*factors);
  } else {
    signal.tensor = gather(signal, shape_of(sizes_of(signal.factors)));
    signal.factors = plain_factors(signal.dims);
  }
  return signal;
}

Signal Builder::settled(Signal signal) {
  const auto curve = std::exchange(signal.curve, nullptr);
  if (!curve) return signal;
  if (has_padding(signal.factors) || count_of(signal.dims) < tensor_shape(signal.tensor).elements()) {
    const Axes order = order_of(signal);
    signal = stored_signal(store(signal, order), signal.dims, order);
  }
  const std::pair key(signal.tensor, curve);
  if (!applied_.contains(key)) {
    const TensorId result = apply(*curve, signal.tensor);
    applied_[key] = result;
  }
  signal.tensor = applied_[key];
  return signal;
}

TensorId Builder::apply(const Curve& curve, TensorId input) {
  const Shape whole = tensor_shape(input);
  if (!curve.line) {
    const auto activation = [at = curve.at](float value) { return static_cast<float>(at(value)); };
    return add_stage(input, whole,
                     {.name = curve.name, .relu = curve.ignores_negatives, .table = ActivationTable{}},
                     {.activation = activation});
  }
  if (curve.line->slope != 1 || curve.line->offset != 0) {
    input = add_scaling(input, whole, scalar(curve.line->slope), scalar(curve.line->offset));
    draft_.outline.layers.back().name = curve.name;
  }
  return curve.line->is_rectified ? add_stage(input, whole, {.name = curve.name, .relu = true}) : input;
}

TensorId Builder::store(const Value& value, const Shape& shape) {
  if (const auto* signal = std::get_if<Signal>(&value)) return gather(settled(*signal), shape);
  const auto& constant = std::get<Constant>(value);
  use(constant);
  const Fill fill = [=](FloatLayer& layer) {
    for (std::int64_t index = 0; float& number : layer.values) number = static_cast<float>(constant[index++]);
  };
  return add({.name = node_ + ".constant", .kind = LayerKind::kConstant, .output = {shape}},
             {.fills = {fill}});
}

TensorId Builder::store(const Value& value, const Axes& order) {
  const Value ordered = transposed(value, order);
  return store(ordered, shape_of(dims_of(ordered)));
}

TensorId Builder::gather(const Signal& signal, Shape shape) {
  const Dims own_sizes = sizes_of(signal.factors);
  spend(entries_of(own_sizes));
  if (is_plain(signal.factors) && count_of(signal.dims) == tensor_shape(signal.tensor).elements())
    return signal.tensor;
  auto factors = regrouped(signal.factors, sides_of(shape));
  if (!factors) {
    shape = shape_of(own_sizes);
    factors = regrouped(signal.factors, sides_of(shape));
  }
  if (!factors) refuse("a tensor of {} is too long to be reordered", text_of(signal.dims));
  spend(entries_of(sides_of(shape)));
  const std::pair key(signal.tensor, *factors);
  if (const auto found = gathered_.find(key); found != gathered_.end()) return found->second;
  return gathered_[key] = add({.name = node_ + ".gather",
                               .kind = LayerKind::kGather,
                               .input = signal.tensor,
                               .output = {shape},
                               .sources = {key.second[0], key.second[1], key.second[2]}});
}

}  // namespace hydrate::onnx_import
