#include "model/onnx/onnx_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/network/graph.hpp"
#include "model/onnx/onnx_writer_layers.hpp"

namespace hydrate {
namespace {

using namespace onnx_writer;
using Holds = ExportedPort::Holds;

class Writer {
 public:
  Writer(const Network& network, bool every_layer)
      : network_(network), every_layer_(every_layer), graph_(network.name) {}

  ExportedNetwork write() && {
    const Value features = write_layers(write_input());
    if (network_.has_classifier()) write_classifier(write_lstms(features.reshaped({network_.window, -1})));
    describe_input_scaling();
    exported_.file = graph_.file();
    return std::move(exported_);
  }

 private:
  void describe_range(const ExportedPort& port) {
    if (!port.range) return;
    graph_.describe("step:" + port.name, fmt::format("{}", port.range->step));
    graph_.describe("zero_point:" + port.name, std::to_string(port.range->zero_point));
  }

  void describe_input_scaling() {
    if (network_.input_scaling.empty()) return;
    for (const auto& [key, part] :
         {std::pair{"input_gains", &InputScale::gain}, {"input_offsets", &InputScale::offset}}) {
      std::vector<float> values(network_.input_scaling.size());
      std::ranges::transform(network_.input_scaling, values.begin(), part);
      graph_.describe(key, fmt::format("{}", fmt::join(values, ",")));
    }
  }

  void add_output(ExportedPort port, const Value& value) {
    port.name = graph_.output(port.name, port.type, value).name;
    describe_range(port);
    exported_.outputs.push_back(std::move(port));
  }

  ExportedPort port_of(TensorId id, const std::string& name) const {
    const Tensor& tensor = network_.tensor(id);
    return {Holds::kTensor, id, name, {Element::kUint8, batch_of(network_, tensor.shape)}, tensor};
  }

  Value write_input() {
    const Shape rgb{network_.frame.shape.height, network_.frame.shape.width, 3};
    const ExportedPort& port = exported_.input =
        network_.takes_pictures
            ? ExportedPort{Holds::kPixels, 0, "pixels", {Element::kUint8, batch_of(network_, rgb)}}
            : port_of(0, "input");
    describe_range(port);
    graph_.enter("frame");
    Value input = graph_.input(port.name, port.type);
    if (!network_.takes_pictures) return input;
    Value frame = write_frame(network_, input);
    if (every_layer_) add_output(port_of(0, "frame"), frame);
    return frame;
  }

  Value write_layers(const Value& frame) {
    const std::vector<TensorId> listed = outputs_of(network_);
    const std::set<TensorId> outputs(listed.begin(), listed.end());
    std::vector<Value> tensors{frame};
    for (const Layer& layer : network_.layers) {
      const auto id = static_cast<TensorId>(tensors.size());
      graph_.enter(layer.name);
      tensors.push_back(write_layer(network_, layer, tensors));
      if (every_layer_ || outputs.contains(id)) add_output(port_of(id, layer.name), tensors.back());
    }
    return tensors.back();
  }

  Value write_lstms(Value steps) {
    for (int index = 0; const LstmLayer& layer : network_.lstm) {
      const std::string name = fmt::format("lstm{}", index);
      graph_.enter(name);
      steps = write_lstm(layer, steps, false);
      if (every_layer_ || &layer == &network_.lstm.back()) {
        const Tensor range{.step = static_cast<float>(kHiddenStep), .zero_point = kHiddenZeroPoint};
        add_output({Holds::kHidden, index, name, {Element::kUint8, {network_.window, layer.hidden}}, range},
                   steps);
      }
      ++index;
    }
    return steps;
  }

  void write_classifier(const Value& steps) {
    const Classifier& hd = network_.classifier;
    graph_.enter("hd");
    const Value encoded = write_encoder(hd, steps, network_.classifier_inputs());
    add_output({Holds::kEncoded, 0, "encoded", {Element::kBool, {network_.window, hd.dimensions}}}, encoded);
    if (hd.classes == 0) return;
    const Value distances = write_distances(hd, encoded);
    add_output({Holds::kDistances, 0, "distances", {Element::kInt32, {hd.classes}}}, distances);
    add_output({Holds::kClass, 0, "class", {Element::kInt64, {1}}}, graph_.node("ArgMin", {distances}));
    for (int index = 0; const std::string& name : hd.class_names)
      graph_.describe(fmt::format("class:{}", index++), name);
  }

  const Network& network_;
  bool every_layer_;
  Graph graph_;
  ExportedNetwork exported_;
};

}  // namespace

ExportedNetwork export_onnx(const Network& network, bool every_layer) {
  return Writer(network, every_layer).write();
}

}  // namespace hydrate
