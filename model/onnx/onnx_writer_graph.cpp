#include "model/onnx/onnx_writer_graph.hpp"

#include <onnx/onnx_pb.h>

#include <bit>
#include <limits>
#include <utility>

#include "model/base/error.hpp"

namespace hydrate::onnx_writer {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kIrVersion = 7;  // of that opset

template <typename Values>
std::string_view raw_of(const Values& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])};
}

void fill(onnx::TensorProto& tensor, const std::string& name, const Type& type, std::string_view raw) {
  tensor.set_name(name);
  tensor.set_data_type(static_cast<int>(type.element));
  for (const std::int64_t size : type.shape) tensor.add_dims(size);
  tensor.set_raw_data(raw.data(), raw.size());
}

void declare(onnx::ValueInfoProto& port, const std::string& name, const Type& type) {
  port.set_name(name);
  auto& tensor = *port.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(static_cast<int>(type.element));
  for (const std::int64_t size : type.shape) tensor.mutable_shape()->add_dim()->set_dim_value(size);
}

}  // namespace

Value Value::as(Element element) const {
  return graph->node("Cast", {*this}, {{"to", static_cast<std::int64_t>(element)}});
}

Value Value::reshaped(const Integers& shape) const {
  return graph->node("Reshape", {*this, graph->list(shape)});
}

Value Value::transposed(const Integers& order) const {
  return graph->node("Transpose", {*this}, {{"perm", order}});
}

Value Value::at(const Value& indices, std::int64_t axis) const {
  return graph->node("Gather", {*this, indices}, {{"axis", axis}});
}

Value Value::padded(const Integers& before_then_after, std::uint8_t padding) const {
  if (before_then_after == Integers(before_then_after.size())) return *this;
  return graph->node("Pad", {*this, graph->list(before_then_after), graph->byte(padding)});
}

Value Value::clamped(std::int64_t least, std::int64_t most) const {
  return graph->node("Clip", {*this, graph->integer(least), graph->integer(most)});
}

// Div rounds towards zero, but Mod takes the divisor's sign, and leaves it nothing to round.
Value Value::floor_divided(const Value& divisor) const {
  const Value multiple = graph->node("Sub", {*this, graph->node("Mod", {*this, divisor})});
  return graph->node("Div", {multiple, divisor});
}

Value operator+(const Value& left, const Value& right) { return left.graph->node("Add", {left, right}); }
Value operator*(const Value& left, const Value& right) { return left.graph->node("Mul", {left, right}); }
Value operator+(const Value& left, std::int64_t right) {
  return right == 0 ? left : left + left.graph->integer(right);
}
Value operator-(const Value& left, std::int64_t right) { return left + -right; }
Value operator*(const Value& left, std::int64_t right) { return left * left.graph->integer(right); }
Value operator>>(const Value& left, int bits) {
  return left.floor_divided(left.graph->integer(std::int64_t{1} << bits));
}

Graph::Graph(const std::string& name)
    : model_(std::make_unique<onnx::ModelProto>()), open_(model_->mutable_graph()) {
  model_->set_ir_version(kIrVersion);
  model_->add_opset_import()->set_version(kOpset);
  model_->set_producer_name("hydrate");
  model_->set_producer_version(HYDRATE_VERSION);
  open_->set_name(name.empty() ? "network" : name);
}

Graph::~Graph() = default;

std::string Graph::unique(const std::string& name) {
  std::string taken = name;
  while (!names_.insert(taken).second) taken += '_';
  return taken;
}

std::string Graph::scoped(std::string_view part) {
  return unique(fmt::format("{}/{}_{}", scope_, part, count_++));
}

Value Graph::input(const std::string& name, const Type& type) {
  Value port{this, unique(name)};
  declare(*open_->add_input(), port.name, type);
  return port;
}

Value Graph::output(const std::string& name, const Type& type, const Value& value) {
  Value port{this, unique(name)};
  add_node("Identity", {value}, {}).add_output(port.name);
  declare(*open_->add_output(), port.name, type);
  return port;
}

onnx::NodeProto& Graph::add_node(const char* operation, const std::vector<Value>& inputs,
                                 const Attributes& attributes) {
  onnx::NodeProto& added = *open_->add_node();
  added.set_op_type(operation);
  added.set_name(scoped(operation));
  for (const Value& value : inputs) added.add_input(value.name);
  for (const auto& [name, value] : attributes) {
    onnx::AttributeProto& attribute = *added.add_attribute();
    attribute.set_name(name);
    if (const auto* numbers = std::get_if<Integers>(&value)) {
      attribute.set_type(onnx::AttributeProto::INTS);
      for (const std::int64_t number : *numbers) attribute.add_ints(number);
    } else {
      attribute.set_type(onnx::AttributeProto::INT);
      attribute.set_i(std::get<std::int64_t>(value));
    }
  }
  return added;
}

Value Graph::node(const char* operation, const std::vector<Value>& inputs, const Attributes& attributes) {
  onnx::NodeProto& added = add_node(operation, inputs, attributes);
  added.add_output(added.name());
  return {this, added.name()};
}

Value Graph::scan(const Scan& scan) {
  std::vector<Value> inputs;
  inputs.reserve(scan.states.size() + 1);
  for (const State& state : scan.states) inputs.push_back(filled(state.type, state.start));
  inputs.push_back(scan.rows);
  const Integers direction{scan.reversed ? 1 : 0};
  onnx::NodeProto& loop = add_node(
      "Scan", inputs,
      {{"num_scan_inputs", 1}, {"scan_input_directions", direction}, {"scan_output_directions", direction}});
  for (std::size_t index = 0; index < scan.states.size(); ++index) loop.add_output(scoped("last_state"));
  loop.add_output(loop.name());

  onnx::AttributeProto& body = *loop.add_attribute();
  body.set_name("body");
  body.set_type(onnx::AttributeProto::GRAPH);
  onnx::GraphProto* const outer = std::exchange(open_, body.mutable_g());
  open_->set_name(scoped("step"));
  std::vector<Value> states;
  states.reserve(scan.states.size());
  for (const State& state : scan.states) states.push_back(input(scope_ + "/state", state.type));
  const Value result = scan.step(input(scope_ + "/row", scan.row), states);
  for (std::size_t index = 0; index < states.size(); ++index)
    output(scope_ + "/next_state", scan.states[index].type, states[index]);
  output(scope_ + "/result", scan.result_row, result);
  open_ = outer;
  return {this, loop.name()};
}

Value Graph::initializer(std::string_view raw, const Type& type) {
  Value value{this, scoped("constant")};
  fill(*model_->mutable_graph()->add_initializer(), value.name, type, raw);
  return value;
}

Value Graph::bytes(ByteView values, const Integers& shape) {
  return initializer(raw_of(values), {Element::kUint8, shape});
}

Value Graph::integers(const Integers& values, const Integers& shape) {
  return initializer(raw_of(values), {Element::kInt64, shape});
}

Value Graph::byte(std::uint8_t value) { return bytes(Bytes{value}, {}); }

Value Graph::integer(std::int64_t value) {
  if (!integers_.contains(value)) integers_[value] = integers({value}, {});
  return integers_[value];
}

Value Graph::filled(const Type& type, std::uint8_t value) {
  return node("Expand", {integer(value), list(type.shape)}).as(type.element);
}

void Graph::describe(const std::string& key, const std::string& value) {
  onnx::StringStringEntryProto& entry = *model_->add_metadata_props();
  entry.set_key(key);
  entry.set_value(value);
}

std::string Graph::file() const {
  if (const std::size_t size = model_->ByteSizeLong(); size > std::numeric_limits<int>::max())
    refuse("{}: it takes {} bytes, but an ONNX file holds less than 2 GiB", model_->graph().name(), size);
  return model_->SerializeAsString();
}

std::string tensor_file(const std::string& name, const Type& type, ByteView raw) {
  onnx::TensorProto tensor;
  fill(tensor, name, type, raw_of(raw));
  return tensor.SerializeAsString();
}

}  // namespace hydrate::onnx_writer
