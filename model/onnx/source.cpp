#include "model/onnx/source.hpp"

#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <locale>

#include "model/base/error.hpp"
#include "model/onnx/stored_numbers.hpp"

namespace hydrate::onnx_import {
namespace {

constexpr int kBlockBytes = 1 << 16;

// Names reach JSON files, which hold nothing else.
const std::string& utf8(const std::string& text) {
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  static const auto& decoder = std::use_facet<Decoder>(std::locale::classic());
  std::mbstate_t state{};
  const auto* start = reinterpret_cast<const char8_t*>(text.data());
  if (decoder.length(state, start, start + text.size(), text.size()) != std::ssize(text))
    refuse("it is damaged: a name in it is not UTF-8");
  return text;
}

bool is_standard(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

// Narrow types lie in the low bytes of a wider field's elements.
template <typename Field>
void append_bytes(const Field& field, const NumberType& type, std::string& bytes) {
  for (const auto number : field)
    bytes.append(reinterpret_cast<const char*>(&number), std::min<std::size_t>(type.bytes, sizeof number));
}

Declaration declaration_of(const onnx::ValueInfoProto& info) {
  const auto& type = info.type().tensor_type();
  Declaration declaration{utf8(info.name()), type.has_shape()};
  for (const auto& dim : type.shape().dim()) {
    declaration.dims.push_back(std::max<std::int64_t>(dim.dim_value(), 0));
    declaration.letters.push_back(dim.dim_param() == "?" ? "" : utf8(dim.dim_param()));
  }
  declaration.holds_bytes = type.elem_type() == onnx::TensorProto::UINT8;
  return declaration;
}

// Takes the tensors' bytes out of the messages, so that they are held once.
struct Converter {
  std::filesystem::path folder;
  std::int64_t stored_numbers = 0;

  Constant numbers_in(onnx::TensorProto& tensor, const NumberType& type) const {
    const Dims dims(tensor.dims().begin(), tensor.dims().end());
    if (!type.decode) refuse("its data type, number {}, is not supported", tensor.data_type());
    if (tensor.data_location() == onnx::TensorProto::EXTERNAL) {
      std::map<std::string, std::string> place;
      for (const auto& entry : tensor.external_data()) place[entry.key()] = utf8(entry.value());
      return from_external_file(dims, type, folder, std::move(place));
    }
    const auto bytes = std::make_shared<std::string>(std::move(*tensor.mutable_raw_data()));
    if (bytes->empty()) {
      append_bytes(tensor.float_data(), type, *bytes);
      append_bytes(tensor.double_data(), type, *bytes);
      append_bytes(tensor.int32_data(), type, *bytes);
      append_bytes(tensor.int64_data(), type, *bytes);
      append_bytes(tensor.uint64_data(), type, *bytes);
    }
    onnx::TensorProto().Swap(&tensor);
    if (bytes->empty() && count_of(dims) > 0) return absent(dims, "the file's tensors are empty");
    return from_bytes(dims, type, bytes);
  }

  Constant constant_of(onnx::TensorProto& tensor, const std::string& name) {
    const NumberType type = number_type(tensor.data_type());
    try {
      Constant constant = numbers_in(tensor, type);
      constant.is_integer = type.is_integer;
      if (!constant.is_absent()) stored_numbers += count_of(constant.dims);
      return constant;
    } catch (const InputError& error) {
      refuse("tensor {}: {}", name, error.what());
    }
  }

  Attribute attribute_of(onnx::AttributeProto& proto, const std::string& owner) {
    Attribute attribute;
    if (proto.has_f() || proto.type() == onnx::AttributeProto::FLOAT) attribute.numbers.push_back(proto.f());
    if (proto.has_i() || proto.type() == onnx::AttributeProto::INT) attribute.numbers.push_back(proto.i());
    attribute.numbers.insert(attribute.numbers.end(), proto.floats().begin(), proto.floats().end());
    attribute.numbers.insert(attribute.numbers.end(), proto.ints().begin(), proto.ints().end());
    stored_numbers += std::ssize(attribute.numbers);
    attribute.texts.assign(proto.strings().begin(), proto.strings().end());
    if (proto.has_s()) attribute.texts.push_back(proto.s());
    if (proto.has_t()) attribute.tensor = constant_of(*proto.mutable_t(), owner);
    if (proto.has_g()) attribute.graph = std::make_shared<const Graph>(graph_of(*proto.mutable_g()));
    return attribute;
  }

  Node node_of(onnx::NodeProto& proto) {
    Node node{utf8(proto.name()), utf8(proto.op_type())};
    if (!is_standard(proto.domain())) node.op = utf8(proto.domain()) + "." + node.op;
    for (const std::string& name : proto.input()) node.inputs.push_back(utf8(name));
    for (const std::string& name : proto.output()) node.outputs.push_back(utf8(name));
    if (node.name.empty() && !node.outputs.empty()) node.name = node.outputs.front();
    if (node.name.empty()) node.name = node.op;
    node.reads = node.inputs;
    for (auto& each : *proto.mutable_attribute()) {
      const auto& graph = (node.attributes[each.name()] = attribute_of(each, node.name)).graph;
      if (!graph) continue;
      for (const Node& inner : graph->nodes)
        node.reads.insert(node.reads.end(), inner.reads.begin(), inner.reads.end());
      node.reads.insert(node.reads.end(), graph->outputs.begin(), graph->outputs.end());
    }
    std::erase(node.reads, "");
    return node;
  }

  Graph graph_of(onnx::GraphProto& proto) {
    if (proto.sparse_initializer_size() > 0) refuse("sparse initialisers are not supported");
    Graph graph;
    for (auto& tensor : *proto.mutable_initializer()) {
      const std::string name = utf8(tensor.name());
      graph.initialisers[name] = constant_of(tensor, name);
    }
    for (const auto& info : proto.input()) {
      if (!graph.initialisers.contains(info.name())) graph.inputs.push_back(declaration_of(info));
    }
    for (const auto& info : proto.value_info()) graph.declarations[info.name()] = declaration_of(info);
    for (const auto& info : proto.output()) {
      graph.outputs.push_back(utf8(info.name()));
      graph.declarations[info.name()] = declaration_of(info);
    }
    for (auto& node : *proto.mutable_node()) graph.nodes.push_back(node_of(node));
    return graph;
  }
};

}  // namespace

Source parse_source(std::istream& stream, const std::filesystem::path& folder) {
  onnx::ModelProto model;
  google::protobuf::io::IstreamInputStream blocks(&stream, kBlockBytes);
  if (!model.ParseFromZeroCopyStream(&blocks)) refuse("it is no ONNX model, or is damaged or cut short");
  if (!model.has_graph()) refuse("it is no ONNX model: it holds no graph");
  Converter converter{folder};
  Source source{converter.graph_of(*model.mutable_graph())};
  source.stored_numbers = converter.stored_numbers;
  for (const auto& opset : model.opset_import()) {
    if (is_standard(opset.domain())) source.opset = opset.version();
  }
  return source;
}

}  // namespace hydrate::onnx_import
