// Writes a quantised network in standard ONNX operators that give its result bit for bit. See docs/export.md.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/network/network.hpp"
#include "model/onnx/onnx_writer_graph.hpp"

namespace hydrate {

struct ExportedPort {
  enum class Holds { kPixels, kTensor, kHidden, kEncoded, kDistances, kClass };

  Holds holds = Holds::kTensor;
  int index = 0;  // a TensorId, or a layer of a video pipeline's LSTM
  std::string name;
  onnx_writer::Type type;
  std::optional<Tensor> range;  // what its bytes stand for
};

struct ExportedNetwork {
  std::string file;
  ExportedPort input;
  std::vector<ExportedPort> outputs;
};

// The network has values. With `every_layer`, each layer's output is one of the file's.
ExportedNetwork export_onnx(const Network& network, bool every_layer);

// The input, and the outputs that the reference gives for it, by their file names in ONNX's own tests.
// `inputs` has the bytes of each frame of the window.
std::map<std::string, std::string> onnx_test_data(const Network& network, const ExportedNetwork& exported,
                                                  std::span<const Bytes> inputs);

std::string test_output_name(std::size_t index);

// A window's inputs that are the same on every host.
std::vector<Bytes> generated_inputs(const Network& network);

}  // namespace hydrate
