// Gemm, MatMul and LSTM.
#include <algorithm>
#include <array>
#include <cctype>

#include "model/base/error.hpp"
#include "model/network/graph.hpp"
#include "model/network/limits.hpp"
#include "model/onnx/arithmetic.hpp"
#include "model/onnx/call.hpp"

namespace hydrate::onnx_import {
namespace {

// Where the signal's rows follow each other `length` apart and fill its tensor, the places in a row.
std::optional<Indices> places_in_row(const Builder& builder, const Signal& signal, std::int64_t length) {
  const std::int64_t rows = count_of(signal.dims) / signal.dims.back();
  if (rows > kLongestList || rows * length != builder.tensor_shape(signal.tensor).elements()) return {};
  const auto factors = regrouped(signal.factors, {rows, signal.dims.back()});
  if (!factors || has_padding(*factors) || factors->front() != progression(rows, 0, length)) return {};
  return factors->back();
}

// Each row of the input by a matrix of [inputs, outputs]. Where the rows lie in another order than the
// file's, as after a Flatten, the weights are reordered instead of them.
Value rows_by_matrix(Builder& builder, const Signal& rows, const Constant& matrix) {
  const Signal input = builder.settled(rows);
  const std::int64_t inputs = matrix.dims[0], outputs = matrix.dims[1];

  builder.use_as_weights(matrix);
  Dims dims = input.dims;
  dims.back() = 2;  // which shape_of() takes for the channels
  Shape view = shape_of(dims), shape = view;
  view.channels = static_cast<int>(inputs);
  shape.channels = static_cast<int>(dims.back() = outputs);
  Signal result = plain_signal(0, dims);

  const auto own_places = places_in_row(builder, input, inputs);
  const TensorId stored = own_places ? input.tensor : builder.store(input, view);
  Window window;
  if (inputs > limits::kChannels && view.pixels() == 1) {
    view = builder.tensor_shape(stored);
    window = {view.height, view.width};
  }
  const Fill fill = [=, places = own_places ? *own_places : progression(inputs)](FloatLayer& layer) {
    for (std::int64_t output = 0; output < outputs; ++output) {
      for (std::int64_t i = 0; i < inputs; ++i)
        layer.weights[output][places[i]] += static_cast<float>(matrix[i * outputs + output]);
    }
  };
  builder.spend(inputs);
  result.tensor =
      builder.add({.input = stored, .window = window, .output = {shape}, .input_view = view}, {{fill}});
  return result;
}

// As of an unrolled cell's initial state.
Value rows_by_matrix(Builder& builder, const Constant& rows, const Constant& matrix) {
  constexpr int kCallsPerEntry = 8;  // they take no memory
  const std::int64_t inputs = matrix.dims[0], outputs = matrix.dims[1];
  Dims dims = rows.dims;
  dims.back() = outputs;
  builder.spend(count_of(dims));
  builder.spend(count_of(dims) * inputs * (rows.cost + matrix.cost) / kCallsPerEntry);
  if (rows.is_absent() || matrix.is_absent())
    return absent(dims, rows.is_absent() ? rows.absence : matrix.absence);
  std::vector<double> numbers = numbers_of(expanded(scalar(0), dims));
  for (std::int64_t index = 0; index < std::ssize(numbers); ++index) {
    for (std::int64_t i = 0; i < inputs; ++i)
      numbers[index] += rows[index / outputs * inputs + i] * matrix[i * outputs + index % outputs];
  }
  return listed(dims, std::move(numbers));
}

Value last_axes_swapped(Builder& builder, const Value& value) {
  const int rank = rank_of(value);
  return rank < 2 ? value : builder.transposed(value, with_last(progression(rank), rank - 2));
}

Value matrix_product(Builder& builder, const Value& a, const Value& b) {
  if (is_signal(b)) {
    const Value result =
        matrix_product(builder, last_axes_swapped(builder, b), last_axes_swapped(builder, a));
    return rank_of(a) < 2 || rank_of(b) < 2 ? result : last_axes_swapped(builder, result);
  }
  const Dims& sizes = dims_of(b);
  if (sizes.empty()) refuse("its weights have no axes");
  const Dims matrix = sizes.size() == 1 ? Dims{sizes[0], 1} : Dims(sizes.end() - 2, sizes.end());
  if (count_of(matrix) != count_of(sizes)) refuse("its weights {} are several matrices", text_of(sizes));
  if (rank_of(a) == 0 || dims_of(a).back() != matrix[0])
    refuse("its weights {} do not suit its input {}", text_of(sizes), text_of(dims_of(a)));
  const Constant weights = std::get<Constant>(reshaped(b, matrix));
  const Value result =
      std::visit([&](const auto& rows) { return rows_by_matrix(builder, rows, weights); }, a);
  Dims dims = dims_of(result);
  if (sizes.size() == 1) dims.pop_back();
  return reshaped(result,
                  sizes.size() > 2 ? with_rank(dims, sizes.size() - (rank_of(a) == 1 ? 1 : 0)) : dims);
}

// Weights that nothing defines get their size from the node's output, if the file declares that.
Value second_factor(const Call& call) {
  if (call.varies(0) && call.varies(1)) refuse("both of its factors depend on the network's input");
  if (!call.has(1) || !call.inputs[1]->is_undefined || !call.declared || call.declared->dims.empty() ||
      rank_of(call.input(0)) == 0)
    return call.input(1);
  Dims dims{dims_of(call.input(0)).back(), call.declared->dims.back()};
  if (call.integer("transB", 0) != 0) std::ranges::reverse(dims);
  return call.parameter(1, "weights", dims);
}

Value matmul(Call& call) {
  const Value b = second_factor(call);
  return matrix_product(call.builder, call.input(0), b);
}

Value gemm(Call& call) {
  Builder& builder = call.builder;
  Value b = second_factor(call), a = call.input(0);
  // Early exporters left the flattening to Gemm.
  if (rank_of(a) > 2) a = reshaped(a, {dims_of(a)[0], count_of(std::span(dims_of(a)).subspan(1))});
  if (call.integer("transA", 0) != 0) a = last_axes_swapped(builder, a);
  if (call.integer("transB", 0) != 0) b = last_axes_swapped(builder, b);
  Value result = product(builder, matrix_product(builder, a, b), scalar(call.real("alpha", 1)));
  if (!call.has(2)) return result;
  const Value bias = call.inputs[2]->is_undefined ? call.parameter(2, "bias", {}) : call.input(2);
  return sum(builder, result, product(builder, bias, scalar(call.real("beta", 1))));
}

enum LstmInput {
  kSteps,
  kInputWeights,
  kHiddenWeights,
  kBias,
  kLengths,
  kFirstHidden,
  kFirstCell,
  kPeepholes
};

void check_plain_cell(const Call& call) {
  if (call.attribute("clip") || call.integer("input_forget", 0) != 0)
    refuse("clipped or coupled gates are not supported");
  if (const Attribute* activations = call.attribute("activations")) {
    for (std::size_t index = 0; std::string name : activations->texts) {
      for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
      if (name != (index++ % 3 == 0 ? "sigmoid" : "tanh"))
        refuse("its activations must be Sigmoid, Tanh and Tanh");
    }
  }
  for (const auto& [index, what] : {std::pair{kFirstHidden, "initial hidden state"},
                                    {kFirstCell, "initial cell state"},
                                    {kPeepholes, "peephole weights"}}) {
    if (!call.has(index)) continue;
    const Constant& given = call.constant(index, what);
    call.builder.use(given);
    if (given.is_absent()) continue;
    if (std::ranges::any_of(call.numbers(what, index), [](double number) { return number != 0; }))
      refuse("its {} must be zero", what);
  }
}

// Rows of a length that suits a kLstm, each of which begins with a step's values.
TensorId store_steps(Builder& builder, const Signal& steps) {
  const Signal input = builder.settled(steps);
  const std::int64_t count = input.dims[0], inputs = input.dims[1];
  const std::int64_t length = builder.tensor_shape(input.tensor).elements() / count;
  if (length % kStepPitch == 0 && length >= inputs &&
      places_in_row(builder, input, length) == progression(inputs))
    return input.tensor;
  const std::int64_t pitch = round_up(inputs, kStepPitch);
  return builder.store(builder.padded(input, 1, 0, pitch - inputs),
                       Shape{static_cast<int>(count), 1, static_cast<int>(pitch)});
}

struct LstmWeights {
  Constant input, hidden, bias;  // [direction][gate][hidden unit]...; the bias has two halves

  void fill(std::int64_t direction, FloatLayer& layer) const {
    constexpr std::array<int, kGates> kFileGate{0, 2, 3, 1};  // ONNX has input, output, forget, candidate
    const std::int64_t rows = layer.weights.rows, units = rows / kGates,
                       inputs = layer.weights.columns - units;
    for (std::int64_t row = 0; row < rows; ++row) {
      const std::int64_t source = direction * rows + kFileGate[row % kGates] * units + row / kGates;
      float* weight = layer.weights[row];
      for (std::int64_t i = 0; i < inputs; ++i) *weight++ = static_cast<float>(input[source * inputs + i]);
      for (std::int64_t i = 0; i < units; ++i) *weight++ = static_cast<float>(hidden[source * units + i]);
      const std::int64_t half = source + direction * rows;
      layer.bias[row] = static_cast<float>(bias[half] + bias[half + rows]);
    }
  }
};

LstmWeights lstm_weights(const Call& call, std::int64_t directions, std::int64_t inputs,
                         std::int64_t hidden) {
  const std::int64_t rows = kGates * hidden;
  const Dims bias_dims{directions, 2 * rows};
  LstmWeights weights{
      call.parameter(kInputWeights, "weights", {directions, rows, inputs}),
      call.parameter(kHiddenWeights, "recurrent weights", {directions, rows, hidden}),
      call.has(kBias) ? call.parameter(kBias, "bias", bias_dims) : expanded(scalar(0), bias_dims)};
  call.builder.use_as_weights(weights.input);
  call.builder.use_as_weights(weights.hidden);
  call.builder.use(weights.bias);
  return weights;
}

std::int64_t hidden_units(const Call& call) {
  std::int64_t hidden = call.integer("hidden_size", 0);
  if (hidden == 0) hidden = with_rank(call.constant(kHiddenWeights, "recurrent weights").dims, 1).back();
  if (hidden < 1 || hidden > limits::kLstmHidden)
    refuse("it has {} hidden units, but may have from 1 to {}", hidden, limits::kLstmHidden);
  return hidden;
}

Value lstm(Call& call) {
  check_plain_cell(call);
  const std::string direction = call.text("direction", "forward");
  if (direction != "forward" && direction != "reverse" && direction != "bidirectional")
    refuse("its direction is unknown");
  const bool is_batch_first = call.integer("layout", 0) != 0;
  const Signal& x = call.signal(kSteps);
  if (x.dims.size() != 3 || x.dims[is_batch_first ? 0 : 1] != 1)
    refuse("its input {} is not one sequence", text_of(x.dims));
  const std::int64_t steps = x.dims[is_batch_first ? 1 : 0], inputs = x.dims[2], hidden = hidden_units(call);
  if (steps > limits::kSide) refuse("it has {} steps, but may have {}", steps, limits::kSide);
  for (const std::int64_t length : call.integers("sequence lengths", kLengths)) {
    if (length != steps) refuse("its sequence length is {}, but its input has {} steps", length, steps);
  }
  const std::int64_t directions = direction == "bidirectional" ? 2 : 1, pitch = round_up(hidden, kStepPitch);
  const LstmWeights weights = lstm_weights(call, directions, inputs, hidden);
  Builder& builder = call.builder;
  const TensorId input = store_steps(builder, std::get<Signal>(reshaped(x, {steps, inputs})));
  Dims dims{steps, directions, hidden};
  Factors factors = plain_factors({steps, directions, pitch});
  factors.back().resize(hidden);

  std::vector<TensorId> outputs;
  Indices last_rows;
  for (std::int64_t index = 0; index < directions; ++index) {
    const bool is_reversed = index == 1 || direction == "reverse";
    Draft& draft = builder.draft();
    outputs.push_back(append_lstm(draft.outline, builder.node() + (index == 1 ? ".reverse" : ""), input,
                                  static_cast<int>(steps), static_cast<int>(inputs),
                                  static_cast<int>(hidden)));
    draft.outline.layers.back().reversed = is_reversed;
    draft.recipes.push_back({{[=](FloatLayer& layer) { weights.fill(index, layer); }}});
    last_rows.push_back((is_reversed ? 0 : factors[0].back()) + factors[1][index]);
  }
  const TensorId both =
      directions == 1
          ? outputs.front()
          : builder.add_concat(outputs, {static_cast<int>(steps), 1, static_cast<int>(2 * pitch)});
  Dims last_dims{directions, hidden};
  dims.insert(dims.begin() + (is_batch_first ? 0 : 2), 1);
  last_dims.insert(last_dims.begin() + (is_batch_first ? 0 : 1), 1);
  call.further_results.emplace_back(Signal{both, last_dims, {last_rows, factors.back()}});
  return Signal{both, dims, factors};
}

}  // namespace

Operators matrix_operators() { return {{"Gemm", gemm}, {"MatMul", matmul}, {"LSTM", lstm}}; }

}  // namespace hydrate::onnx_import
