// Builds an ONNX graph of integer operators.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/base/numbers.hpp"

namespace onnx {
class GraphProto;
class ModelProto;
class NodeProto;
}  // namespace onnx

namespace hydrate::onnx_writer {

constexpr int kOpset = 13;

using Integers = std::vector<std::int64_t>;

enum class Element { kUint8 = 2, kInt32 = 6, kInt64 = 7, kBool = 9 };  // as ONNX numbers them

struct Type {
  Element element = Element::kUint8;
  Integers shape;
};

class Graph;

// A tensor of a graph, to which each operation adds nodes.
struct Value {
  Graph* graph = nullptr;
  std::string name;

  Value as(Element element) const;
  Value wide() const { return as(Element::kInt64); }
  Value reshaped(const Integers& shape) const;
  Value transposed(const Integers& order) const;
  Value at(const Value& indices, std::int64_t axis = 0) const;
  // Negative amounts cut.
  Value padded(const Integers& before_then_after, std::uint8_t padding) const;

  // These, and the operators, are for 64-bit values.
  Value clamped(std::int64_t least, std::int64_t most) const;
  Value floor_divided(const Value& divisor) const;
};

Value operator+(const Value& left, const Value& right);
Value operator*(const Value& left, const Value& right);
Value operator+(const Value& left, std::int64_t right);
Value operator-(const Value& left, std::int64_t right);
Value operator*(const Value& left, std::int64_t right);
Value operator>>(const Value& left, int bits);

using Attributes = std::map<std::string, std::variant<std::int64_t, Integers>>;

struct State {
  Type type;
  std::uint8_t start = 0;  // of each element
};

// A loop over the first axis of `rows`. Each step takes a row and the states, replaces the states, and gives
// a row of the result.
struct Scan {
  Value rows;
  Type row;
  Type result_row;
  std::vector<State> states;
  bool reversed = false;
  std::function<Value(const Value& row, std::vector<Value>& states)> step;
};

class Graph {
 public:
  explicit Graph(const std::string& name);
  ~Graph();

  // Begins the names of the values that follow.
  void enter(std::string scope) { scope_ = std::move(scope); }

  // A name that is taken is lengthened.
  Value input(const std::string& name, const Type& type);
  Value output(const std::string& name, const Type& type, const Value& value);

  Value node(const char* operation, const std::vector<Value>& inputs, const Attributes& attributes = {});
  Value scan(const Scan& scan);

  Value bytes(ByteView values, const Integers& shape);
  Value integers(const Integers& values, const Integers& shape);
  Value list(const Integers& values) { return integers(values, {std::ssize(values)}); }
  Value byte(std::uint8_t value);
  Value integer(std::int64_t value);
  Value filled(const Type& type, std::uint8_t value);

  void describe(const std::string& key, const std::string& value);
  std::string file() const;

 private:
  std::string unique(const std::string& name);
  std::string scoped(std::string_view part);
  onnx::NodeProto& add_node(const char* operation, const std::vector<Value>& inputs,
                            const Attributes& attributes);
  Value initializer(std::string_view raw, const Type& type);

  std::unique_ptr<onnx::ModelProto> model_;
  onnx::GraphProto* open_;  // the main graph, or the body of a Scan
  std::string scope_;
  std::set<std::string> names_;
  std::int64_t count_ = 0;
  std::map<std::int64_t, Value> integers_;
};

// A serialised TensorProto, from its elements in little-endian order.
std::string tensor_file(const std::string& name, const Type& type, ByteView raw);

}  // namespace hydrate::onnx_writer
