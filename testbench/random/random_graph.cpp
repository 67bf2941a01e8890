#include "testbench/random/random_graph.hpp"

#include <fmt/core.h>

#include "model/compiler/tiling.hpp"
#include "model/network/graph.hpp"
#include "testbench/random/dice.hpp"
#include "testbench/random/random_design.hpp"
#include "testbench/random/random_moves.hpp"

namespace hydrate {
namespace {

// What keeps a case quick.
constexpr int kMostLayerCycles = 12000;  // by the compiler's estimate, at this latency
constexpr int kLatencyCycles = 100;
constexpr int kMostTensorBytes = 10000;
constexpr int kMostWeights = 30000;  // of a layer
constexpr int kMostHeadCycles = 12000;
constexpr int kStepsToFillACell = 18;

struct Axis {
  int size = 1;
  int stride = 1;
  int pad = 0;
  int outputs = 1;
  int dilation = 1;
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
  void draw_frame() {
    Shape& frame = network_.frame.shape;
    const int most_pixels = std::min(design_.pre.buffer_pixels, kMostTensorBytes / 3);
    do {
      frame = {dice_.between(1, 28), dice_.between(1, 28), 3};
      if (dice_.one_in(4)) (dice_.one_in(2) ? frame.height : frame.width) = dice_.size(1, most_pixels);
      if (dice_.one_in(8)) frame.height = std::max(1, most_pixels / frame.width);
      if (dice_.one_in(24)) frame = {1, 1, 3};
    } while (frame.pixels() > most_pixels);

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
    if (dice_.one_in(6)) axis.dilation = dice_.between(2, 4);
    const int reach = (axis.size - 1) * axis.dilation + 1;
    axis.pad = dice_.one_in(2) ? (reach - 1) / 2 : dice_.below(reach);
    const int most = most_outputs(inputs, axis);
    const int padded_alike = std::clamp((inputs + 2 * axis.pad - reach) / axis.stride + 1, 1, most);
    axis.outputs = dice_.pick<int>({padded_alike, padded_alike, padded_alike, most, dice_.between(1, most)});
    return axis;
  }

  int draw_channels() {
    const Design::Nnpe& nnpe = design_.nnpe;
    const int edge = dice_.pick<int>({nnpe.units, 2 * nnpe.units, nnpe.lanes, nnpe.pool_lanes});
    return std::max(1, dice_.one_in(2) ? edge + dice_.between(-1, 1) : dice_.size(1, 40));
  }

  int draw_divisor(int number) {
    int divisor = dice_.one_in(2) ? number : dice_.size(1, number);
    while (number % divisor != 0) --divisor;
    return divisor;
  }

  Shape draw_view(const Shape& shape) {
    const auto elements = static_cast<int>(shape.elements());
    const int channels = draw_divisor(elements);
    const int width = draw_divisor(elements / channels);
    return {elements / channels / width, width, channels};
  }

  void draw_window(Layer& layer, bool with_residual) {
    const Shape in = network_.geometry(layer).input;
    const bool convolves = layer.kind == LayerKind::kConvolution;
    const Axis down = draw_axis(in.height);
    const Axis across = draw_axis(in.width);
    layer.window = {down.size, across.size, down.stride,   across.stride,
                    down.pad,  across.pad,  down.dilation, across.dilation};
    layer.counts_padding =
        layer.kind != LayerKind::kAveragePool || down.dilation * across.dilation > 1 || dice_.one_in(2);
    Shape& out =
        layer.output.shape = {down.outputs, across.outputs, convolves ? draw_channels() : in.channels};
    if (convolves && dice_.one_in(3)) {
      layer.groups = draw_divisor(in.channels);
      out.channels = layer.groups * dice_.pick<int>({1, 1, 2, 3, design_.nnpe.units + 1});
    }
    const TensorId residual = dice_.between(0, network_.last_tensor());
    const Shape& shape = network_.tensor(residual).shape;
    if (with_residual && residual != layer.input && shape.height <= most_outputs(in.height, down) &&
        shape.width <= most_outputs(in.width, across) &&
        (convolves ? shape.channels % layer.groups == 0 : shape.channels == in.channels)) {
      layer.residual = residual;
      out = shape;
    }
  }

  void draw_concatenation(Layer& layer) {
    Shape& out = layer.output.shape = network_.tensor(layer.input).shape;
    for (int tries = 0; tries < 3; ++tries) {
      const TensorId id = dice_.between(0, network_.last_tensor());
      const std::int64_t elements = network_.tensor(id).shape.elements();
      if (elements % out.pixels() != 0) continue;
      layer.further_inputs.push_back(id);
      out.channels += static_cast<int>(elements / out.pixels());
    }
  }

  Layer draw_layer(LayerKind kind, bool with_residual) {
    const TensorId newest = network_.last_tensor();
    Layer layer{.name = fmt::format("layer{}", newest), .kind = kind};
    layer.input = dice_.one_in(5) ? dice_.between(0, newest) : newest;
    const Shape& in = layer.output.shape = network_.tensor(layer.input).shape;
    if (kind == LayerKind::kGather) {
      const auto& [rows, columns, channels] = layer.sources = random_sources(dice_, in);
      layer.output.shape = {static_cast<int>(rows.size()), static_cast<int>(columns.size()),
                            static_cast<int>(channels.size())};
    } else if (kind == LayerKind::kConcat) {
      draw_concatenation(layer);
    } else if (kind != LayerKind::kMultiply) {
      if (dice_.one_in(8)) layer.input_view = draw_view(in);
      draw_window(layer, with_residual);
    }
    if (layer.has_output_stage() && dice_.one_in(4)) layer.table.emplace();
    return layer;
  }

  // An earlier tensor seldom has the size for a product or a broadcast, so a constant may stand in.
  void give_residual(Layer& layer) {
    const Shape& out = layer.output.shape;
    const TensorId id = dice_.between(0, network_.last_tensor());
    const std::int64_t elements = network_.tensor(id).shape.elements();
    layer.residual = id;
    if (id != layer.input && (elements == out.elements() || elements == out.channels)) return;
    network_.layers.push_back({.name = layer.name + ".constant",
                               .kind = LayerKind::kConstant,
                               .output = {dice_.one_in(2) ? out : Shape{1, 1, out.channels}}});
    layer.residual = network_.last_tensor();
  }

  bool fits(const Layer& layer) const {
    if (layer.output.shape.elements() > kMostTensorBytes || weight_count(network_, layer) > kMostWeights)
      return false;
    Design design = design_;
    design.clock_mhz = 1000;
    design.dram.latency_ns = kLatencyCycles;
    const Tiler tiler(design, network_, layer);
    return tiler.least_buffer_bytes() <= std::int64_t{design.nnpe.buffer_kib} * 1024 &&
           tiler.best({true, layer.residual.has_value(), true}).cycles <= kMostLayerCycles;
  }

  // Gives up outputs until the LSTM can take them all.
  void trim_to_features(Layer& layer) {
    Shape& out = layer.output.shape;
    if (layer.kind == LayerKind::kMultiply || layer.kind > LayerKind::kMaxPool) return;
    for (int tries = 0; tries < 64 && out.elements() > most_lstm_inputs(0) && !layer.residual; ++tries) {
      const bool may_lose_channels = layer.kind == LayerKind::kConvolution && layer.groups == 1;
      int& side =
          *dice_.pick<int*>({&out.height, &out.width, may_lose_channels ? &out.channels : &out.width});
      side = std::max(1, side * 3 / 4);
    }
  }

  // The kind is kept for some tries, or the kinds that fit most easily would crowd out the rest.
  void add_layer(bool last) {
    while (true) {
      const LayerKind kind =
          dice_.one_in(2) ? static_cast<LayerKind>(dice_.between(1, static_cast<int>(LayerKind::kConcat)))
                          : LayerKind::kConvolution;
      const bool with_residual = kind <= LayerKind::kAveragePool && dice_.one_in(3);
      for (int tries = 0; tries < 40; ++tries) {
        Layer layer = draw_layer(kind, with_residual);
        if (last) trim_to_features(layer);
        if (layer.residual.has_value() != with_residual || !fits(layer)) continue;
        if (last && layer.output.shape.elements() > most_lstm_inputs(0)) continue;
        if (kind == LayerKind::kMultiply || (layer.has_output_stage() && !with_residual && dice_.one_in(6)))
          give_residual(layer);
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
