// Moves values about for nothing, and adds a layer only once a layer or an output needs them stored.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "model/base/error.hpp"
#include "model/onnx/draft.hpp"
#include "model/onnx/value.hpp"

namespace hydrate::onnx_import {

// Ends the reading at once, whereas another InputError counts against one node.
struct TooLarge : InputError {
  using InputError::InputError;
};

Value reshaped(Value value, const Dims& dims);

// A tensor that holds all of a value, with its axes in that order.
Signal stored_signal(TensorId tensor, const Dims& dims, const Axes& order);
Signal plain_signal(TensorId tensor, const Dims& dims);

class Builder {
 public:
  explicit Builder(const Shape& frame) { draft_.outline.frame.shape = frame; }

  Draft& draft() { return draft_; }
  Shape tensor_shape(TensorId id) const { return draft_.outline.tensor(id).shape; }
  bool is_rectified(TensorId id) const;

  // Layers are named after the node in hand.
  void begin_node(const std::string& name) { node_ = name; }
  const std::string& node() const { return node_; }

  // Counts indices and numbers that are written out, so that a small file cannot take long.
  void spend(std::int64_t entries);
  void spend_on_copy(const Value& value);

  // Notes that the network's values draw on the constant.
  void use(const Constant& constant);
  void use_as_weights(const Constant& constant);

  TensorId add(Layer layer, Recipe recipe = {});
  TensorId add_stage(TensorId input, const Shape& shape, Layer layer = {}, Recipe recipe = {});
  TensorId add_concat(std::vector<TensorId> inputs, const Shape& shape);
  // The constants have a number for each channel, or one for all.
  Fill scaling(const Constant& slopes, const Constant& offsets);
  TensorId add_scaling(TensorId input, const Shape& shape, const Constant& slopes, const Constant& offsets);

  Value transposed(const Value& value, const Axes& order);
  Value selected(const Value& value, int axis, const Indices& indices);
  Value padded(const Value& value, int axis, std::int64_t before, std::int64_t after);
  Value expanded(Value value, const Dims& dims);

  // The same value with a factor for each axis; and without a curve.
  Signal aligned(Signal signal);
  Signal settled(Signal signal);

  // The order of its axes that is the likeliest to need no move.
  Axes order_of(const Signal& signal) {
    return signal.dims.empty() ? Axes{} : order_in_memory(aligned(signal).factors);
  }

  // A tensor of just the value's elements, row by row. One that has to be made gets the shape.
  TensorId store(const Value& value, const Shape& shape);
  TensorId store(const Value& value, const Axes& order);

 private:
  TensorId gather(const Signal& signal, Shape shape);
  TensorId apply(const Curve& curve, TensorId input);

  Draft draft_;
  std::string node_;
  std::int64_t spent_ = 0;
  std::map<std::pair<TensorId, Factors>, TensorId> gathered_;
  std::map<std::pair<TensorId, std::shared_ptr<const Curve>>, TensorId> applied_;
};

}  // namespace hydrate::onnx_import
