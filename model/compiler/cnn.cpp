// Turns each layer into descriptors for the NNPE: one, or one per band of output rows where a tensor
// is larger than a buffer.
#include <algorithm>

#include "model/base/error.hpp"
#include "model/compiler/bands.hpp"
#include "model/compiler/builder.hpp"
#include "model/compiler/kernel_rows.hpp"
#include "model/compiler/placement.hpp"
#include "model/compiler/resident_weights.hpp"

namespace hydrate {
namespace {

// Some rows of a tensor: where the datapath finds them, and the transfer that brings or takes them.
struct Band {
  std::int64_t buffer_address = 0;
  Address memory_address = 0;
  std::int64_t memory_bytes = 0;  // 0 for a tensor on chip
};

class CnnCompiler {
 public:
  explicit CnnCompiler(Builder& builder)
      : builder_(builder),
        network_(builder.network),
        design_(builder.design),
        placement_(place_tensors(network_, design_)),
        resident_(keep_weights_on_chip(builder)) {
    builder.program.transfer_cycles = placement_.transfer_cycles;
    const auto features = static_cast<TensorId>(network_.layers.size());
    addresses_.push_back(builder.program.frames.base);
    for (TensorId id = 1; id < features; ++id) {
      const std::int64_t elements = network_.tensor(id).shape.elements();
      addresses_.push_back(placement_.on_chip[id] ? 0 : builder.activation_slots(elements, 1).base);
    }
    addresses_.push_back(builder.program.features.base);
  }

  void add_layer(int index) {
    const Layer& layer = network_.layers[index];
    const Tiles tiles =
        layer.kind == LayerKind::kConvolution && !resident_[index] ? add_parameters(layer) : Tiles{};
    const int height = layer.output.shape.height;
    const int rows = placement_.layers[index].band_rows;
    const LayerBands bands(design_, network_, layer);
    for (int first = 0; first < height; first += rows) {
      const int count = std::min(rows, height - first);
      add_band(index, tiles, first, count, bands.input_rows(first, count));
    }
  }

 private:
  std::int64_t row_bytes(TensorId id) const {
    const Shape& shape = network_.tensor(id).shape;
    return std::int64_t{shape.width} * shape.channels * design_.activation_bytes();
  }

  Tiles add_parameters(const Layer& layer) {
    const ParameterLayout layout = KernelRows(design_, network_.geometry(layer)).layout();
    const Design::Nnpe& nnpe = design_.nnpe;
    const int rows = nnpe.tile_rows > 0 ? std::min(nnpe.tile_rows, nnpe.parameter_rows) : nnpe.parameter_rows;
    Tiles tiles = layout.tiles(0, std::max<std::int64_t>(1, rows / layout.rows_per_group()));
    tiles.address = builder_.add_constant(layout.bytes(tiles),
                                          [&] { return layout.pack(tiles, layer.weights, layer.scales); });
    return tiles;
  }

  Band band_of(TensorId id, int first_row, int rows) const {
    const std::int64_t offset = first_row * row_bytes(id);
    if (placement_.on_chip[id]) return {offset / design_.activation_bytes()};
    return {offset % design_.bus_bytes() / design_.activation_bytes(), addresses_[id] + offset,
            rows * row_bytes(id)};
  }

  void set_load(const Band& band, std::int64_t& address, std::int64_t& beats) const {
    const std::int64_t lead = band.memory_address % design_.bus_bytes();
    address = band.memory_address - lead;
    beats = builder_.beats(lead + band.memory_bytes);
  }

  void add_band(int index, const Tiles& tiles, int first_row, int rows, const InputRows& under) {
    const Layer& layer = network_.layers[index];
    const auto [in, out, window, pad_value] = network_.geometry(layer);
    const auto [top, first_input, input_rows] = under;
    const Band input = band_of(layer.input, first_input, input_rows);
    const Band residual = layer.residual ? band_of(*layer.residual, first_row, rows) : Band{};
    const Band output = band_of(index + 1, first_row, rows);

    TaskInfo task{layer.name, Design::kNnpeEngine, false, index,
                  std::int64_t{first_row} * out.width * out.channels};
    if (tiles.count > 0) task.first_weight = tiles.address + tiles.scale_beats * design_.bus_bytes();
    if (resident_[index]) task.first_weight = resident_[index]->first_weight;
    Header header{.tag = builder_.add_task(task),
                  .execute = 1,
                  .store_address = output.memory_address,
                  .store_bytes = output.memory_bytes};
    set_load(input, header.load0_address, header.load0_beats);
    set_load(residual, header.load1_address, header.load1_beats);

    const LayerPlan& plan = placement_.layers[index];
    const OutputStage stage = network_.output_stage(layer);
    const std::int64_t channels = in.channels;
    const std::int64_t row_length = in.width * channels;
    const ChannelScale pool_scale =
        layer.kind == LayerKind::kAveragePool && builder_.with_values ? layer.scales.front() : ChannelScale{};
    const bool pools = layer.kind != LayerKind::kConvolution;
    const ResidentLayer resident = resident_[index].value_or(ResidentLayer{});
    const NnpeTask body{.pool = pools,
                        .maximum = layer.kind == LayerKind::kMaxPool,
                        .add_residual = layer.residual.has_value(),
                        .input_buffer = plan.input_buffer,
                        .residual_buffer = plan.residual_buffer,
                        .output_buffer = plan.output_buffer,
                        .input_address = input.buffer_address + (top - first_input) * row_length,
                        .residual_address = residual.buffer_address,
                        .output_address = output.buffer_address,
                        .input_rows = input_rows,
                        .input_channels = channels,
                        .row_length = row_length,
                        .kernel_rows = window.height,
                        .span = window.width * channels,
                        .first_row = top - first_input,
                        .first_column = -window.pad_left * channels,
                        .row_stride = window.stride_y,
                        .line_step = window.stride_y * row_length,
                        .column_step = window.stride_x * channels,
                        .output_rows = rows,
                        .output_columns = out.width,
                        .output_channels = out.channels,
                        .pad_value = pad_value,
                        .zero_point = stage.zero_point,
                        .lowest = stage.lowest,
                        .residual_zero_point = stage.residual_zero_point,
                        .residual_multiplier = stage.residual_multiplier,
                        .pool_bias = pool_scale.bias,
                        .pool_multiplier = pool_scale.multiplier,
                        .pool_shift = pool_scale.shift,
                        .held_pixels = pools ? 1 : design_.nnpe.held_pixels,
                        .packed_rows = pools ? 1 : KernelRows(design_, network_.geometry(layer)).packed(),
                        .resident_row = resident.row,
                        .resident_group = resident.group};
    try {
      builder_.program.cnn.push_back(Descriptor().set(header).set(tiles).set(body));
    } catch (const InputError& error) {
      refuse("network '{}', {}: {}", network_.name, layer.name, error.what());
    }
  }

  Builder& builder_;
  const Network& network_;
  const Design& design_;
  Placement placement_;
  std::vector<std::optional<ResidentLayer>> resident_;
  std::vector<Address> addresses_;  // per tensor that is not on chip
};

}  // namespace

void compile_cnn(Builder& builder) {
  const Network& network = builder.network;
  const Design& design = builder.design;
  // The layer that needs most is the one to name, so that one change of the key is enough.
  const auto require = [&](const char* key, std::int64_t has, auto needs) {
    const Layer& layer = *std::ranges::max_element(builder.network.layers, {}, needs);
    builder.require(layer.name, key, has, needs(layer));
  };
  require("nnpe.buffer_kib", design.nnpe.buffer_kib, [&](const Layer& layer) {
    return ceil_div(LayerBands(design, network, layer).buffer_bytes(1), 1024);
  });
  require("nnpe.parameter_rows", design.nnpe.parameter_rows, [&](const Layer& layer) {
    return layer.kind == LayerKind::kConvolution ? KernelRows(design, network.geometry(layer)).steps() : 0;
  });

  CnnCompiler compiler(builder);
  for (int index = 0; index < std::ssize(builder.network.layers); ++index) compiler.add_layer(index);
}

}  // namespace hydrate
