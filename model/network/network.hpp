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

// Tensor 0 is the input, and tensor i + 1 is the output of layer i.
using TensorId = int;

// Row 4 j + g is gate g of hidden unit j, and holds the input's weights, then the hidden state's.
struct LstmLayer {
  int inputs = 0;
  int hidden = 0;
  std::vector<std::int8_t> weights;
  std::vector<ChannelScale> scales;
  bool operator==(const LstmLayer&) const = default;
};

// The first three go through the output stage, and the next three move bytes, and so keep their inputs'
// range.
enum class LayerKind {
  kConvolution,
  kAveragePool,  // with a window of one pixel, it only scales, adds its residual or applies its table
  kMultiply,     // the input by the residual, each less its zero point
  kMaxPool,
  kGather,    // by `sources`
  kConcat,    // each input in turn has an equal share of its elements in each output pixel
  kLstm,      // from a zero state; each row of its input and output is a step
  kConstant,  // `values`, which lie in memory; it has no input
};

// Maps each byte from the output stage, whose range this is, to a byte of the layer's output.
struct ActivationTable {
  float step = 1;
  std::uint8_t zero_point = 0;
  Bytes entries;  // 256
  bool operator==(const ActivationTable&) const = default;
};

// Output (y, x, c) is the input's element rows[y] + columns[x] + channels[c], or its zero point if one of
// those is kPadding.
struct Sources {
  static constexpr int kPadding = -1;
  std::vector<int> rows, columns, channels;
  bool operator==(const Sources&) const = default;
};

// The rows of a kLstm's input and output are a multiple of this long, so that each starts on a beat of any
// bus. It ignores the rest of an input row, and leaves zeros in the rest of an output row.
constexpr int kStepPitch = 128;

struct Layer {
  std::string name;
  LayerKind kind = LayerKind::kConvolution;
  TensorId input = 0;
  // Never the input. It has as many elements as the output, or one for each channel.
  std::optional<TensorId> residual;
  Window window;
  Tensor output;
  bool relu = false;
  std::int32_t residual_multiplier = 0;
  std::vector<std::int8_t>
      weights;  // [output channel][kernel row][kernel column][input channel of its group]
  // As many as scale_count() says. The bias holds the input's zero point, except for kMultiply.
  std::vector<ChannelScale> scales;

  std::optional<Shape> input_view;  // reads the input's bytes in another shape
  int groups = 1;
  bool counts_padding = true;  // otherwise an average of n inputs has scales[n - 1]
  std::optional<ActivationTable> table;
  std::vector<TensorId> further_inputs;  // of kConcat
  Sources sources;
  LstmLayer cell;             // of kLstm
  bool reversed = false;      // likewise: it starts at the last row
  Bytes values;               // of kConstant
  bool wide_weights = false;  // of a convolution: any from -127 to 127, not only those that four bits code

  bool has_output_stage() const { return kind <= LayerKind::kMultiply; }
  bool keeps_range() const { return kind >= LayerKind::kMaxPool && kind <= LayerKind::kConcat; }
  bool broadcasts(const Shape& residual_shape) const {
    return residual_shape.elements() < output.shape.elements();
  }
  bool operator==(const Layer&) const = default;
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

// An LSTM layer over the frame's rows, and a dense layer on its last state. The weights are real numbers,
// which a design with fixed lanes rounds to its own format.
struct Forecaster {
  int hidden = 0;
  int outputs = 0;
  int horizon = 1;  // the outputs are for so many steps after the frame's last
  bool centres =
      false;  // the host takes each channel's mean over the frame off the inputs, and adds it to the output
  float step = 1;            // of the series, that the network sees as one
  std::vector<float> gates;  // rows as in LstmLayer, each with its bias last
  std::vector<float> dense;  // likewise

  bool operator==(const Forecaster&) const = default;
};

// The size to which a photo is scaled before the frame is cut from its centre.
struct PhotoSize {
  int width = 0;
  int height = 0;
  bool operator==(const PhotoSize&) const = default;
};

struct InputScale {
  float gain = 1;
  float offset = 0;
  bool operator==(const InputScale&) const = default;
};

// With `lstm` layers it is a video pipeline: the camera's frames go through `layers`, and a sliding window of
// their features through the LSTM and the classifier. Without, each input goes through `layers` on its own,
// and then through the classifier, if that has dimensions.
// For timing alone, a network may be an outline: sizes without weights, scales, table entries, constants or
// hypervectors.
struct Network {
  std::string name;
  Origin origin;
  Tensor frame;                        // the input; a video pipeline's has three channels
  std::array<ColourScale, 3> colours;  // a frame of one channel is the picture's grey through the first
  std::vector<Layer> layers;           // in order of execution; all of the last tensor is the features
  std::vector<LstmLayer> lstm;
  int window = 12;  // frames; 1 except in a video pipeline
  Classifier classifier;

  bool takes_pictures = true;             // otherwise rows of numbers, in the frame's order
  std::optional<PhotoSize> photo;         // by default the frame's size
  std::vector<TensorId> further_outputs;  // that go to memory, as the last tensor does
  std::vector<Layer>
      own_classifier;  // would follow `layers` in a CNN whose place a video pipeline's LSTM took
  std::vector<std::string> host_nodes;  // of the source, which run on the host: "prob (Softmax)"
  std::vector<std::string> notes;       // whole sentences on what was assumed in reading the source
  // For each channel, or none: what the host does to a row's numbers before it rounds them to bytes.
  std::vector<InputScale> input_scaling;
  std::vector<std::string> input_names;  // of the columns that it has learnt from, if they had any
  int spacing = 1;                       // in frames, from one of the window's to the next
  Forecaster forecaster;                 // in place of all layers, if it has hidden units

  bool forecasts() const { return forecaster.hidden > 0; }
  bool is_video_pipeline() const { return !lstm.empty(); }
  bool has_classifier() const { return classifier.dimensions > 0; }
  // How many frames before its last a window begins.
  int history() const { return (window - 1) * spacing; }
  TensorId last_tensor() const { return static_cast<TensorId>(layers.size()); }
  const Tensor& tensor(TensorId id) const {
    if (id > last_tensor()) return own_classifier.at(id - last_tensor() - 1).output;
    return id == 0 ? frame : layers[id - 1].output;
  }
  std::int64_t features() const { return tensor(last_tensor()).shape.elements(); }
  std::int64_t classifier_inputs() const { return lstm.empty() ? features() : lstm.back().hidden; }

  // A max pool pads with the smallest byte, and the rest with the input's zero point.
  Geometry geometry(const Layer& layer) const {
    const Tensor& in = tensor(layer.input);
    return {layer.input_view.value_or(in.shape), layer.output.shape, layer.window,
            layer.kind == LayerKind::kMaxPool ? std::uint8_t{0} : in.zero_point, layer.groups};
  }

  OutputStage output_stage(const Layer& layer) const {
    const std::uint8_t zero_point = layer.table ? layer.table->zero_point : layer.output.zero_point;
    const bool adds = layer.residual && layer.kind != LayerKind::kMultiply;
    return {zero_point, layer.relu ? zero_point : std::uint8_t{0},
            layer.residual ? tensor(*layer.residual).zero_point : std::uint8_t{0},
            adds ? layer.residual_multiplier : 0};
  }

  bool operator==(const Network&) const = default;
};

}  // namespace hydrate
