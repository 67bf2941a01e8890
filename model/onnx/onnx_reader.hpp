// Reads an ONNX file as a float network. docs/onnx.md says what is supported.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/import/float_network.hpp"

namespace hydrate {

struct OnnxOptions {
  bool with_values = true;         // otherwise only the outline is made, and no weight is read
  std::vector<std::string> sizes;  // NAME=N, for a size that the file gives as letters
};

// Where one of the file's values lies in the network.
struct OnnxPort {
  std::string name;
  std::vector<std::int64_t> shape;  // the file's, with a batch of 1
  TensorId tensor = 0;
  std::vector<int> elements;  // the tensor's element for each of the value's, row by row; only `with_values`
};

struct OnnxModel {
  // It has a FloatLayer for each layer, and in it the activation of any table. Weights and constants are
  // there only if `with_values` and `has_weights`. The outline is valid, and named after the file.
  FloatNetwork network;
  bool has_weights = false;  // otherwise the outline's notes say why
  std::vector<OnnxPort> inputs;
  std::vector<OnnxPort> outputs;  // for an output of a host node, the value that the host starts from
};

// Refuses a file with all of its unsupported nodes in one message.
OnnxModel read_onnx(const std::filesystem::path& path, const OnnxOptions& options = {});

// Likewise from a file's contents. `path` names it in messages, and says where its external data lie.
OnnxModel read_onnx_bytes(std::string_view bytes, const std::filesystem::path& path,
                          const OnnxOptions& options = {});

}  // namespace hydrate
