// A quantised network as a graph. It knows nothing of any design.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/kernels/arithmetic.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

// A byte q stands for step x (q - zero_point).
struct Tensor {
  Shape shape;
  float step = 1;
  std::uint8_t zero_point = 0;
  bool operator==(const Tensor&) const = default;
};

// Tensor 0 is the normalised frame, and tensor i + 1 is the output of layer i.
using TensorId = int;

enum class LayerKind { kConvolution, kMaxPool, kAveragePool };

struct Layer {
  std::string name;
  LayerKind kind = LayerKind::kConvolution;
  TensorId input = 0;
  std::optional<TensorId> residual;  // convolutions only; never the same tensor as the input
  Window window;
  Tensor output;
  bool relu = false;
  std::int32_t residual_multiplier = 0;
  std::vector<std::int8_t> weights;  // [output channel][kernel row][kernel column][input channel]
  // One per output channel; one in all for an average pool. The bias holds the input's zero point.
  std::vector<ChannelScale> scales;
  bool operator==(const Layer&) const = default;
};

// Row 4 j + g is gate g of hidden unit j, and holds the input's weights, then the hidden state's.
struct LstmLayer {
  int inputs = 0;
  int hidden = 0;
  std::vector<std::int8_t> weights;
  std::vector<ChannelScale> scales;
  bool operator==(const LstmLayer&) const = default;
};

struct Classifier {
  int dimensions = 0;  // a multiple of 8
  int classes = 0;
  Bytes positions;                       // a hypervector per output of the last LSTM layer
  Bytes levels;                          // 256 hypervectors
  Bytes exemplars;                       // a hypervector per class
  std::vector<std::string> class_names;  // one per class; empty where the class has no meaning
  bool operator==(const Classifier&) const = default;
};

// Where each part's values came from, in words for the user: a checkpoint's name, or kSeeded.
constexpr const char* kSeeded = "seeded";
struct Origin {
  std::string cnn = kSeeded;
  std::string lstm = kSeeded;
  std::string exemplars = kSeeded;
  bool operator==(const Origin&) const = default;
};

// For timing alone, a network may be an outline: sizes without weights, scales or hypervectors.
struct Network {
  std::string name;
  Origin origin;
  Tensor frame;  // three channels
  std::array<ColourScale, 3> colours;
  std::vector<Layer> layers;  // in order of execution; all of the last one's output is the features
  std::vector<LstmLayer> lstm;
  int window = 12;  // frames
  Classifier classifier;

  const Tensor& tensor(TensorId id) const { return id == 0 ? frame : layers.at(id - 1).output; }
  std::int64_t features() const { return layers.back().output.shape.elements(); }

  // A max pool pads with the smallest byte, and the rest with the input's zero point.
  Geometry geometry(const Layer& layer) const {
    const Tensor& in = tensor(layer.input);
    return {in.shape, layer.output.shape, layer.window,
            layer.kind == LayerKind::kMaxPool ? std::uint8_t{0} : in.zero_point};
  }

  OutputStage output_stage(const Layer& layer) const {
    return {layer.output.zero_point, layer.relu ? layer.output.zero_point : std::uint8_t{0},
            layer.residual ? tensor(*layer.residual).zero_point : std::uint8_t{0},
            layer.residual ? layer.residual_multiplier : 0};
  }

  bool operator==(const Network&) const = default;
};

}  // namespace hydrate
