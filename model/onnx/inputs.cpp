#include "model/onnx/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "model/base/error.hpp"
#include "model/network/given_sizes.hpp"
#include "model/network/limits.hpp"

namespace hydrate::onnx_import {
namespace {

// What a value is read as, directly or after it has been rearranged.
enum Role : unsigned { kData = 1, kWeights = 2, kState = 4, kTerm = 8 };

unsigned role_of_input(const std::string& op, std::size_t index) {
  static const std::set<std::string> layers{"Conv", "Gemm", "MatMul", "BatchNormalization", "PRelu", "LSTM"};
  static const std::set<std::string> terms{"Add", "Sub", "Mul", "Div"};
  if (op == "LSTM" && (index == 5 || index == 6)) return kState;
  if (layers.contains(op)) return index == 0 ? kData : kWeights;
  return terms.contains(op) ? kTerm : kData;
}

std::map<std::string, unsigned> roles_of(const Plan& plan) {
  std::map<std::string, unsigned> roles;
  for (const std::string& name : plan.results) roles[name] = kData;

  for (auto each = plan.accelerated.rbegin(); each != plan.accelerated.rend(); ++each) {
    const Node& node = **each;
    unsigned passed_on = 0;
    for (const std::string& name : node.outputs) passed_on |= roles[name];
    const bool is_move = only_moves(node.op);
    for (std::size_t index = 0; index < node.inputs.size(); ++index)
      roles[node.inputs[index]] |= is_move ? passed_on : role_of_input(node.op, index);
    if (node.op != "If" && node.op != "Loop" && node.op != "Scan") continue;
    for (const std::string& name : node.reads) roles[name] |= kData;
  }
  return roles;
}

struct BatchAxis {
  int axis = 0;
  bool is_guessed = true;
};

// By its name, or by following the input to an LSTM, which shows it.
BatchAxis batch_axis(const Declaration& input, const Plan& plan) {
  for (int axis = 0; std::string letters : input.letters) {
    for (char& letter : letters) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (letters.find("batch") != std::string::npos) return {axis, false};
    ++axis;
  }
  static const Operators elementwise = elementwise_operators();
  if (input.dims.size() != 3) return {};
  Axes axes{0, 1, 2};
  std::string name = input.name;
  for (const Node* node : plan.accelerated) {
    if (node->op == "Shape" || std::ranges::count(node->inputs, name) == 0) continue;
    const auto numbers = [&](const char* key) {
      return node->attributes.contains(key) ? integers_of(node->attributes.at(key).numbers) : Dims{};
    };
    if (node->op == "LSTM") return {axes[numbers("layout") == Dims{1} ? 0 : 1], false};
    if (node->op == "Conv") return {axes[0], false};
    const Dims order = numbers("perm");
    if (node->op == "Transpose" && std::ranges::is_permutation(order, axes)) {
      axes = {axes[order[0]], axes[order[1]], axes[order[2]]};
    } else if (node->op != "MatMul" && !elementwise.contains(node->op)) {
      break;
    }
    name = node->outputs.front();
  }
  return {};
}

class Sizer {
 public:
  explicit Sizer(const std::vector<std::string>& sizes) : given_(sizes) {}

  Dims dims_of(const Declaration& input, std::optional<int> batch) {
    if (!input.has_shape) return shapeless_dims(input.name);
    Dims dims = input.dims;
    for (int axis = 0; axis < std::ssize(dims); ++axis) {
      if (dims[axis] > 0) continue;
      const bool repeats_batch = batch && axis != *batch && name_of(input, axis) == name_of(input, *batch);
      const std::string name = repeats_batch ? axis_name(input.name, axis) : name_of(input, axis);
      const std::optional<int> size = given_.find(name);
      if (axis == batch && dims.size() > 1) batch_names_.insert(name);
      if (!size && !batch_names_.contains(name) && std::ranges::count(open_, name) == 0)
        open_.push_back(name);
      dims[axis] = size.value_or(1);
    }
    return dims;
  }

  void finish() const {
    if (!open_.empty()) refuse_letters(open_);
    given_.refuse_unused();
  }

  // The letters of an axis that was read as a batch of 1, or else nothing.
  std::string batch_name(const Declaration& input, int axis) {
    const bool is_open = input.has_shape && input.dims[axis] == 0 && !given_.find(name_of(input, axis));
    return is_open ? name_of(input, axis) : "";
  }

 private:
  static std::string axis_name(const std::string& input, std::int64_t axis) {
    return fmt::format("{}.{}", input, axis);
  }

  static std::string name_of(const Declaration& input, int axis) {
    return input.letters[axis].empty() ? axis_name(input.name, axis) : input.letters[axis];
  }

  Dims shapeless_dims(const std::string& input) {
    Dims dims;
    while (const auto size = given_.find(axis_name(input, std::ssize(dims)))) dims.push_back(*size);
    if (dims.empty())
      refuse("input {0} has no shape; give it with --size {0}.0=N --size {0}.1=N and so on", input);
    return dims;
  }

  GivenSizes given_;
  std::set<std::string> batch_names_;
  std::vector<std::string> open_;
};

Frame frame_for(const Input& input, bool has_channels_first) {
  Axes inner = input.inner_axes, order = progression(std::ssize(input.dims));
  if (has_channels_first) {
    order = with_last(order, inner.front());
    inner = with_last(inner, inner.front());
  }
  const Dims sizes = permuted(input.dims, inner);
  Shape shape = shape_of(sizes);
  if (sizes.size() == 3 && std::ranges::max(sizes) <= limits::kSide)
    shape = {static_cast<int>(sizes[0]), static_cast<int>(sizes[1]), static_cast<int>(sizes[2])};
  if (sizes.size() == 2 && sizes[1] == 1 && sizes[0] <= limits::kSide)
    shape = {static_cast<int>(sizes[0]), 1, 1};
  if (input.batch() > 1) shape = shape_of(permuted(input.dims, order));
  return {shape, {stored_signal(0, input.dims, order)}};
}

// One after another, each in the file's order.
Frame joint_frame(const std::vector<Input>& inputs) {
  Frame frame;
  std::int64_t start = 0;
  for (const Input& input : inputs) {
    Signal& signal = frame.inputs.emplace_back(plain_signal(0, input.dims));
    signal.factors.push_back({static_cast<int>(start)});
    start += count_of(input.dims);
    if (start > kLongestList) refuse("several inputs may have {} elements in all", kLongestList);
  }
  frame.shape = shape_of({start});
  return frame;
}

Constant zero_state(const Declaration& input) {
  Dims dims = input.dims;
  for (std::int64_t& size : dims) size = std::max<std::int64_t>(size, 1);
  return expanded(scalar(0), dims);
}

void add_data(Inputs& inputs, const Declaration& declared, const Plan& plan, Sizer& sizer) {
  const BatchAxis batch = batch_axis(declared, plan);
  Input& input = inputs.data.emplace_back(Input{declared.name, sizer.dims_of(declared, batch.axis)});
  count_of(input.dims);
  input.inner_axes = progression(std::ssize(input.dims));
  // One that is given a batch's axis only later has none yet.
  const auto gains_axis = [&](const Node* node) {
    return node->op == "Unsqueeze" && !node->inputs.empty() && node->inputs.front() == input.name;
  };
  if (input.dims.size() < 2 ||
      (input.dims[batch.axis] > 1 && batch.is_guessed && std::ranges::any_of(plan.accelerated, gains_axis)))
    return;
  input.batch_axis = batch.axis;
  input.batch_is_guessed = batch.is_guessed;
  std::erase(input.inner_axes, batch.axis);
  if (batch.is_guessed && inputs.guessed_batch.empty())
    inputs.guessed_batch = sizer.batch_name(declared, batch.axis);
}

}  // namespace

void refuse_letters(const std::vector<std::string>& names) {
  refuse("the input's size is given in letters ({}); say what they stand for with --size {}=N",
         fmt::join(names, ", "), fmt::join(names, "=N --size "));
}

Inputs declared_inputs(const Graph& graph, const Plan& plan, const std::vector<std::string>& sizes) {
  std::map<std::string, unsigned> roles = roles_of(plan);
  const auto is_data = [&](const Declaration& input) { return (roles[input.name] & (kData | kTerm)) != 0; };
  const auto is_weights = [&](const Declaration& input) { return roles[input.name] == kWeights; };
  const bool lacks_weights =
      std::ranges::any_of(graph.inputs, is_data) && std::ranges::any_of(graph.inputs, is_weights);

  Inputs inputs;
  Sizer sizer(sizes);
  std::vector<std::string> names;
  for (const Declaration& input : graph.inputs) {
    const unsigned role = roles[input.name];
    const bool may_be_bias = (role & kData) == 0 && long_axes(input.dims).size() <= 1 && !inputs.data.empty();
    if (role == 0) {
      inputs.notes.push_back(fmt::format("Input {} leads to no output, and is left out.", input.name));
    } else if (role == kState) {
      inputs.constants[input.name] = zero_state(input);
      inputs.notes.push_back(fmt::format("Input {}, an LSTM's initial state, is taken as zero.", input.name));
    } else if (lacks_weights && (role == kWeights || may_be_bias)) {
      if (input.has_shape)
        inputs.constants[input.name] = absent(sizer.dims_of(input, {}), "they are inputs of its graph");
    } else {
      add_data(inputs, input, plan, sizer);
      names.push_back(input.name);
    }
  }
  if (names.empty()) refuse("the graph has no input that leads to an output");
  sizer.finish();
  if (names.size() > 1)
    inputs.notes.push_back(
        fmt::format("The inputs {} follow each other in one row.", fmt::join(names, ", ")));
  return inputs;
}

Inputs one_of_batch(Inputs inputs) {
  inputs.batch = inputs.data.front().batch();
  for (Input& input : inputs.data) {
    if (input.batch() == inputs.batch) input.dims[input.batch_axis.value_or(0)] /= inputs.batch;
  }
  inputs.notes.push_back(fmt::format("The file's batch of {} is run one input at a time.", inputs.batch));
  return inputs;
}

std::vector<Frame> frames_for(const std::vector<Input>& inputs) {
  if (inputs.size() > 1) return {joint_frame(inputs)};
  const Input& input = inputs.front();
  const Frame last = frame_for(input, false);
  if (input.inner_axes.size() < 2) return {last};
  const Frame first = frame_for(input, true);
  if (input.inner_axes.size() != 3) return {last, first};
  if (is_picture(first.shape) != is_picture(last.shape)) return {is_picture(first.shape) ? first : last};
  return is_picture(first.shape) ? std::vector{first, last} : std::vector{last, first};
}

bool is_picture(const Shape& shape) {
  return shape.height > 1 && shape.width > 1 && (shape.channels == 1 || shape.channels == 3);
}

}  // namespace hydrate::onnx_import
