#include "model/onnx/call.hpp"

#include "model/base/error.hpp"

namespace hydrate::onnx_import {

const Value& Call::input(std::size_t index) const {
  if (!has(index)) refuse("its input {} is missing", index);
  const Binding& binding = *inputs[index];
  if (binding.value) return *binding.value;
  if (binding.lack.empty()) throw FollowsRefusal{};
  refuse("it reads {}", binding.lack);
}

std::vector<Value> Call::all_inputs() const {
  std::vector<Value> values{input(0)};
  for (std::size_t index = 1; index < inputs.size(); ++index)
    builder.spend_on_copy(values.emplace_back(input(index)));
  return values;
}

const Signal& Call::signal(std::size_t index) const {
  const Value& value = input(index);
  if (!is_signal(value)) refuse("its input is a constant, and this operator is not folded");
  return std::get<Signal>(value);
}

const Constant& Call::constant(std::size_t index, const char* what) const {
  if (varies(index)) refuse("its {} must not depend on the network's input", what);
  return std::get<Constant>(input(index));
}

Constant Call::parameter(std::size_t index, const char* what, const Dims& dims) const {
  if (has(index) && inputs[index]->is_undefined) return absent(dims, "their initialisers are missing");
  const Constant& result = constant(index, what);
  if (count_of(result.dims) != count_of(dims))
    refuse("the size of its {} is {}, but must be {}", what, text_of(result.dims), text_of(dims));
  return std::get<Constant>(reshaped(result, dims));
}

const Attribute* Call::attribute(const std::string& name) const {
  const auto found = node.attributes.find(name);
  return found == node.attributes.end() ? nullptr : &found->second;
}

double Call::real(const std::string& name, double otherwise) const {
  const Attribute* found = attribute(name);
  if (found && found->numbers.size() != 1) refuse("its attribute {} must be one number", name);
  return found ? found->numbers.front() : otherwise;
}

std::int64_t Call::integer(const std::string& name, std::int64_t otherwise) const {
  return integer_of(real(name, static_cast<double>(otherwise)));
}

std::string Call::text(const std::string& name, const std::string& otherwise) const {
  const Attribute* found = attribute(name);
  return found && !found->texts.empty() && !found->texts.front().empty() ? found->texts.front() : otherwise;
}

std::vector<double> Call::numbers(const char* name, std::optional<std::size_t> index) const {
  if (const Attribute* found = attribute(name)) return found->numbers;
  if (!index || !has(*index)) return {};
  const Constant& given = constant(*index, name);
  builder.spend(count_of(given.dims) * given.cost);
  return numbers_of(given);
}

Dims Call::integers(const char* name, std::optional<std::size_t> index) const {
  return integers_of(numbers(name, index));
}

}  // namespace hydrate::onnx_import
