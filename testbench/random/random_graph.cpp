#include "testbench/random/random_graph.hpp"

#include <fmt/core.h>

#include "model/design/buffer_shape.hpp"
#include "testbench/random/dice.hpp"
#include "testbench/random/random_design.hpp"

namespace hydrate {
namespace {

// What keeps a case quick.
constexpr int kMostLayerCycles = 4000;
constexpr int kMostTensorBytes = 10000;
constexpr int kMostWeights = 30000;  // of a layer, with the padding to whole vectors
constexpr int kMostHeadCycles = 12000;
constexpr int kStepsToFillACell = 18;

struct Axis {
  int size = 1;
  int stride = 1;
  int pad = 0;
  int outputs = 1;
};

class GraphDrawer {
 public:
  explicit GraphDrawer(std::uint32_t seed) : dice_(seed, Topic::kGraph), outline_{random_design(seed)} {}

  Outline draw() {
    network_.name = design_.name;
    draw_frame();
    const int layers = dice_.one_in(8) ? dice_.size(1, 16) : dice_.between(2, 7);
    for (int index = 0; index < layers; ++index) add_layer(index + 1 == layers);
    network_.window = dice_.one_in(10) ? dice_.between(kStepsToFillACell, 40) : dice_.size(1, 5);
    draw_lstm();
    draw_classifier();
    return outline_;
  }

 private:
  // A part of a tensor may start mid-beat.
  bool rows_fit(const Shape& shape, int rows) const {
    const std::int64_t row = std::int64_t{shape.width} * shape.channels * design_.activation_bytes();
    return std::min(shape.height * row, rows * row + design_.bus_bytes() - 1) <=
           design_.nnpe.buffer_kib * 1024;
  }

  void draw_frame() {
    Shape& frame = network_.frame.shape;
    const int most_pixels = std::min(design_.pre.buffer_pixels, kMostTensorBytes / 3);
    do {
      frame = {dice_.between(1, 28), dice_.between(1, 28), 3};
      if (dice_.one_in(4)) (dice_.one_in(2) ? frame.height : frame.width) = dice_.size(1, most_pixels);
      if (dice_.one_in(8)) frame.height = std::max(1, most_pixels / frame.width);
      if (dice_.one_in(24)) frame = {1, 1, 3};
    } while (frame.pixels() > most_pixels || !rows_fit(frame, 1));

    Design::Camera& camera = design_.camera;
    camera = {std::max(8, frame.width + dice_.size(0, 9)), std::max(8, frame.height + dice_.size(0, 9))};
    if (dice_.one_in(16) && camera.height <= 12) camera.width = dice_.size(camera.width, 4095);
    if (dice_.one_in(16) && camera.width <= 12) camera.height = dice_.size(camera.height, 4095);
  }

  static int most_outputs(int inputs, const Axis& axis) { return (inputs + axis.pad - 1) / axis.stride + 1; }

  Axis draw_axis(int inputs) {
    Axis axis;
    axis.size = dice_.one_in(8) ? dice_.size(1, inputs + 3) : dice_.pick<int>({1, 1, 1, 2, 3, 3, 4, 5, 7});
    if (dice_.one_in(3)) axis.stride = dice_.one_in(12) ? dice_.size(1, 4095) : dice_.between(2, 3);
    axis.pad = dice_.one_in(2) ? (axis.size - 1) / 2 : dice_.below(axis.size);
    const int most = most_outputs(inputs, axis);
    const int padded_alike = std::clamp((inputs + 2 * axis.pad - axis.size) / axis.stride + 1, 1, most);
    axis.outputs = dice_.pick<int>({padded_alike, padded_alike, padded_alike, most, dice_.between(1, most)});
    return axis;
  }

  int draw_channels() {
    const Design::Nnpe& nnpe = design_.nnpe;
    const int edge = dice_.pick<int>({nnpe.units, 2 * nnpe.units, nnpe.lanes, nnpe.pool_lanes});
    const int channels = dice_.one_in(2) ? edge + dice_.between(-1, 1) : dice_.size(1, 40);
    // A 1x1 convolution must be able to follow.
    return std::clamp(channels, 1, BufferShape(design_).step_lanes(1) * nnpe.parameter_rows);
  }

  Layer draw_layer(LayerKind kind, bool with_residual) {
    const auto newest = static_cast<TensorId>(network_.layers.size());
    Layer layer{.name = fmt::format("layer{}", newest), .kind = kind};
    layer.input = dice_.one_in(5) ? dice_.between(0, newest) : newest;
    const Shape& in = network_.tensor(layer.input).shape;
    const Axis down = draw_axis(in.height);
    const Axis across = draw_axis(in.width);
    layer.window = {down.size, across.size, down.stride, across.stride, down.pad, across.pad};
    layer.output.shape = {down.outputs, across.outputs,
                          kind == LayerKind::kConvolution ? draw_channels() : in.channels};
    if (!with_residual) return layer;
    const TensorId residual = dice_.between(0, newest);
    const Shape& shape = network_.tensor(residual).shape;
    if (residual != layer.input && shape.height <= most_outputs(in.height, down) &&
        shape.width <= most_outputs(in.width, across)) {
      layer.residual = residual;
      layer.output.shape = shape;
    }
    return layer;
  }

  bool fits(const Layer& layer) const {
    const auto [in, out, window, pad_value] = network_.geometry(layer);
    const Design::Nnpe& nnpe = design_.nnpe;
    const bool convolves = layer.kind == LayerKind::kConvolution;
    const int step = convolves ? BufferShape(design_).step_lanes(in.channels) : in.channels;
    const std::int64_t steps = window.height * ceil_div(window.width * in.channels, step);
    const int group = layer.kind == LayerKind::kMaxPool ? nnpe.pool_lanes : nnpe.units;
    if (convolves && (steps > nnpe.parameter_rows || steps * nnpe.lanes * out.channels > kMostWeights))
      return false;
    return rows_fit(in, window.height) && rows_fit(out, 1) && out.elements() <= kMostTensorBytes &&
           out.pixels() * ceil_div(out.channels, group) * steps <= kMostLayerCycles;
  }

  // Gives up outputs until the LSTM can take them all.
  void trim_to_features(Layer& layer) {
    Shape& out = layer.output.shape;
    for (int tries = 0; tries < 64 && out.elements() > most_lstm_inputs(0) && !layer.residual; ++tries) {
      const bool may_lose_channels = layer.kind == LayerKind::kConvolution;
      int& side =
          *dice_.pick<int*>({&out.height, &out.width, may_lose_channels ? &out.channels : &out.width});
      side = std::max(1, side * 3 / 4);
    }
  }

  // The kind is kept for some tries, or the kinds that fit most easily would crowd out the rest.
  void add_layer(bool last) {
    while (true) {
      const LayerKind kind = dice_.one_in(3)
                                 ? dice_.pick<LayerKind>({LayerKind::kMaxPool, LayerKind::kAveragePool})
                                 : LayerKind::kConvolution;
      const bool with_residual = kind == LayerKind::kConvolution && dice_.one_in(2);
      for (int tries = 0; tries < 40; ++tries) {
        Layer layer = draw_layer(kind, with_residual);
        if (last) trim_to_features(layer);
        if (layer.residual.has_value() != with_residual || !fits(layer)) continue;
        if (last && layer.output.shape.elements() > most_lstm_inputs(0)) continue;
        network_.layers.push_back(layer);
        return;
      }
    }
  }

  std::int64_t rows_per_gate(int layer, int hidden) const {
    const Design::Lstm& lstm = design_.lstm;
    return design_.lstm_resident(layer) ? lstm.resident_rows[layer] / (kGates * hidden) : lstm.parameter_rows;
  }

  // That leave room for one hidden unit. The classifier counts as the layer after the last.
  std::int64_t most_lstm_inputs(int layer) const {
    if (layer == design_.lstm_layers()) return design_.hd.max_features;
    const std::int64_t rows =
        design_.lstm_projects(layer) ? design_.lstm.parameter_rows : rows_per_gate(layer, 1) - 1;
    return std::min<std::int64_t>({layer == 0 ? design_.lstm.max_inputs : design_.lstm.max_hidden,
                                   design_.lstm.lanes[layer] * rows, 2000});
  }

  void draw_lstm() {
    int inputs = static_cast<int>(network_.features());
    for (int layer = 0; layer < design_.lstm_layers(); ++layer) {
      const int lanes = design_.lstm.lanes[layer];
      const auto fits = [&](int hidden) {
        const std::int64_t rows = ceil_div(inputs, lanes) + ceil_div(hidden, lanes);
        const std::int64_t weights = kGates * hidden * rows * lanes;
        const std::int64_t step_rows =
            design_.lstm_projects(layer) ? std::max<std::int64_t>(2, ceil_div(hidden, lanes)) : rows;
        return step_rows <= rows_per_gate(layer, hidden) && weights * network_.window <= 4 * kMostWeights;
      };
      const auto most =
          static_cast<int>(std::min<std::int64_t>(design_.lstm.max_hidden, most_lstm_inputs(layer + 1)));
      int hidden = dice_.one_in(2) ? dice_.size(1, most) : dice_.between(1, most);
      while (hidden > 1 && !fits(hidden)) --hidden;
      network_.lstm.push_back({inputs, hidden});
      inputs = hidden;
    }
  }

  void draw_classifier() {
    const Design::Hd& hd = design_.hd;
    const int step = std::max(hd.encoder_bits, hd.decoder_bits);
    const int features = network_.lstm.back().hidden;
    if (dice_.one_in(4)) outline_.training_frames = dice_.between(1, 3);
    const int trained = std::min(outline_.training_frames, 1);
    int classes = dice_.size(1, hd.max_classes);
    int dimensions = dice_.one_in(2) ? hd.dimensions : step * dice_.size(1, hd.dimensions / step);
    const auto cycles = [&] {
      const int per_step = features * dimensions / hd.encoder_bits + classes * dimensions / hd.decoder_bits;
      const int tables = (kHdLevels + features + classes) * (dimensions / 8) / design_.bus_bytes();
      return std::max(std::int64_t{per_step} * network_.window, std::int64_t{tables} / 4);
    };
    while (dimensions > step && cycles() > kMostHeadCycles) dimensions -= step;
    while (classes > 1 && cycles() > 4 * kMostHeadCycles) classes /= 2;
    network_.classifier = {.dimensions = dimensions, .classes = classes - trained};
  }

  Dice dice_;
  Outline outline_;
  Design& design_ = outline_.design;
  Network& network_ = outline_.network;
};

}  // namespace

Outline random_outline(std::uint32_t seed) { return GraphDrawer(seed).draw(); }

}  // namespace hydrate
