// float_outputs FILE.onnx: prints the file's ports as one line of JSON. Then it reads the inputs from
// standard input, and writes the outputs of the float network as imported. Both are raw floats, in the ports'
// order.
#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>

#include "model/base/error.hpp"
#include "model/onnx/onnx_reader.hpp"

namespace {

using namespace hydrate;

nlohmann::json described(const std::vector<OnnxPort>& ports) {
  nlohmann::json list = nlohmann::json::array();
  for (const OnnxPort& port : ports) list.push_back({{"name", port.name}, {"shape", port.shape}});
  return list;
}

void evaluate(const OnnxModel& model) {
  Floats frame(model.network.outline.frame.shape.elements());
  for (const OnnxPort& port : model.inputs) {
    for (const int element : port.elements) {
      if (std::fread(&frame.at(element), sizeof(float), 1, stdin) != 1)
        refuse("{}: too few values", port.name);
    }
  }
  const std::vector<Floats> tensors = float_tensors(model.network, std::move(frame));
  for (const OnnxPort& port : model.outputs) {
    for (const int element : port.elements)
      std::fwrite(&tensors.at(port.tensor).at(element), sizeof(float), 1, stdout);
  }
}

}  // namespace

int main(int argc, char* argv[]) try {
  if (argc < 2) refuse("usage: float_outputs FILE.onnx [NAME=N...]");
  const OnnxModel model = read_onnx(argv[1], {.sizes = {argv + 2, argv + argc}});
  const nlohmann::json ports{{"has_weights", model.has_weights},
                             {"layers", model.network.layers.size()},
                             {"host_nodes", model.network.outline.host_nodes},
                             {"notes", model.network.outline.notes},
                             {"inputs", described(model.inputs)},
                             {"outputs", described(model.outputs)}};
  std::cout << ports << std::endl;
  if (model.has_weights) evaluate(model);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
