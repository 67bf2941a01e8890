#include <fmt/core.h>

#include "model/media/clips.hpp"
#include "model/network/reference.hpp"
#include "model/network/seeded.hpp"
#include "model/onnx/onnx_writer.hpp"

namespace hydrate {
namespace {

using Holds = ExportedPort::Holds;

void append(Bytes& raw, ByteView more) { raw.insert(raw.end(), more.begin(), more.end()); }

void append_number(Bytes& raw, std::uint64_t number, int bytes) {
  for (int index = 0; index < bytes; ++index) raw.push_back(number >> (8 * index));
}

Bytes head_output(const ExportedPort& port, const WindowValues& values) {
  Bytes raw;
  if (port.holds == Holds::kHidden) {
    for (const Bytes& hidden : values.hidden[port.index]) append(raw, hidden);
  } else if (port.holds == Holds::kEncoded) {
    for (const Bytes& vector : values.encoded) {
      for (std::size_t d = 0; d < 8 * vector.size(); ++d) raw.push_back(vector[d / 8] >> (d % 8) & 1);
    }
  } else if (port.holds == Holds::kDistances) {
    for (const std::uint32_t distance : values.distances) append_number(raw, distance, 4);
  } else {
    append_number(raw, values.ranking.best, 8);
  }
  return raw;
}

}  // namespace

std::string test_output_name(std::size_t index) { return fmt::format("output_{}.pb", index); }

std::map<std::string, std::string> onnx_test_data(const Network& network, const ExportedNetwork& exported,
                                                  std::span<const Bytes> inputs) {
  const Shape& frame = network.frame.shape;
  const std::vector<ExportedPort>& ports = exported.outputs;
  Reference reference(network);
  Bytes joined;
  std::vector<Bytes> outputs(ports.size());
  std::vector<Bytes> features;
  for (const Bytes& input : inputs) {
    append(joined, input);
    const std::vector<Bytes> tensors = network.takes_pictures
                                           ? reference.tensors(Picture{frame.width, frame.height, input})
                                           : reference.tensors(input);
    for (std::size_t index = 0; index < ports.size(); ++index) {
      if (ports[index].holds == Holds::kTensor) append(outputs[index], tensors[ports[index].index]);
    }
    features.push_back(tensors.back());
  }
  const WindowValues head = network.has_classifier() ? reference.window(features) : WindowValues{};

  std::map<std::string, std::string> files;
  files["input_0.pb"] = onnx_writer::tensor_file(exported.input.name, exported.input.type, joined);
  for (std::size_t index = 0; index < ports.size(); ++index) {
    const ExportedPort& port = ports[index];
    const Bytes raw = port.holds == Holds::kTensor ? std::move(outputs[index]) : head_output(port, head);
    files[test_output_name(index)] = onnx_writer::tensor_file(port.name, port.type, raw);
  }
  return files;
}

std::vector<Bytes> generated_inputs(const Network& network) {
  if (!network.takes_pictures) return {seeded_input(network, 0)};
  const auto clip = generated_clip(network.frame.shape.width, network.frame.shape.height);
  std::vector<Bytes> inputs(network.window);
  for (Bytes& input : inputs) input = clip->next().value_or(Picture{}).rgb;
  return inputs;
}

}  // namespace hydrate
