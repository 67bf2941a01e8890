#include <stdexcept>

#include "model/compiler/kernel_rows.hpp"
#include "model/design/buffer_shape.hpp"
#include "model/kernels/elements.hpp"
#include "model/kernels/pooling.hpp"
#include "model/timing/blocks.hpp"

namespace hydrate {
namespace {

// Cycles after the sequencer's step.
constexpr int kAtLanes = 6;      // address, four to read, padding
constexpr int kOutputStage = 5;  // take, bias, shift, multiply, add
constexpr int kPoolLatency = 1;
constexpr int kPartialSums = 1;
constexpr int kWrite = 1;

Geometry geometry_of(const NnpeTask& layer) {
  const auto narrow = [](std::int64_t field) { return static_cast<int>(field); };
  const auto pixels = [&](std::int64_t bytes) { return narrow(bytes / layer.input_channels); };
  return {{narrow(layer.input_rows), pixels(layer.row_length), narrow(layer.input_channels)},
          {narrow(layer.output_rows), narrow(layer.output_columns), narrow(layer.output_channels)},
          {narrow(layer.kernel_rows), pixels(layer.span), narrow(layer.row_stride), pixels(layer.column_step),
           narrow(-layer.first_row), pixels(-layer.first_column)},
          static_cast<std::uint8_t>(layer.pad_value)};
}

}  // namespace

bool Nnpe::legal() const {
  const auto layer = descriptor().get<NnpeTask>();
  return std::min({layer.input_rows, layer.input_channels, layer.kernel_rows, layer.span, layer.output_rows,
                   layer.output_columns, layer.output_channels}) != 0 &&
         std::max({layer.input_buffer, layer.residual_buffer, layer.output_buffer}) < kActivationBuffers &&
         layer.output_buffer != layer.input_buffer &&
         (layer.input_channels % BufferShape::kBankBytes != 0 ||
          layer.input_address % BufferShape::kBankBytes == 0) &&
         (layer.add_residual == 0 || layer.residual_buffer != layer.input_buffer) &&
         counts_up_to(layer.held_pixels, layer.pool != 0 ? 1 : design_.nnpe.held_pixels) &&
         counts_up_to(layer.packed_rows, layer.pool != 0 ? 1 : design_.nnpe.packed_rows);
}

Task Nnpe::execute(Cycle& now) {
  const auto layer = descriptor().get<NnpeTask>();
  const auto tiles = descriptor().get<Tiles>();
  const auto& nnpe = design_.nnpe;
  const std::int64_t step =
      layer.pool != 0 ? layer.input_channels : BufferShape(design_).step_lanes(layer.input_channels);
  const std::int64_t steps_per_sum =
      ceil_div(layer.kernel_rows, layer.packed_rows) * ceil_div(layer.span, step);
  const int convolved = sacc_latency(design_.lane, nnpe.lanes) + (nnpe.held_pixels > 1 ? kPartialSums : 0);
  const int summed = kAtLanes + (layer.pool != 0 ? kPoolLatency : convolved);
  const Schedule schedule{
      .groups = ceil_div(layer.output_channels, layer.maximum != 0 ? nnpe.pool_lanes : nnpe.units),
      .steps_per_group = layer.output_rows * layer.output_columns * steps_per_sum,
      .slots = 2,
      .release_delay = summed,
      .drain = summed + (layer.maximum != 0 ? 0 : kOutputStage) + kWrite};
  co_await run_groups(now, schedule, tiles);
  count(layer, schedule.groups, steps_per_sum);
  if (with_values_) compute(layer, tiles);
}

void Nnpe::count(const NnpeTask& layer, std::int64_t groups, std::int64_t steps_per_sum) {
  const auto& nnpe = design_.nnpe;
  const std::int64_t pixels = layer.output_rows * layer.output_columns;
  const std::int64_t outputs = pixels * layer.output_channels;
  const std::int64_t residuals = layer.add_residual * outputs;
  std::int64_t inputs_read = outputs * steps_per_sum;
  if (layer.pool != 0) {
    counters_.byte_ops += inputs_read;
  } else {
    const std::int64_t window = layer.kernel_rows * layer.span;
    inputs_read = groups * pixels * window;
    counters_.lane_ops += outputs * window;
    counters_.table_read_bytes += groups * ceil_div(pixels, layer.held_pixels) * nnpe.units *
                                  (steps_per_sum * nnpe.lanes * design_.weight_bits() / 8 + kScaleBytes);
  }
  counters_.multiplies += (layer.maximum != 0 ? 0 : outputs) + residuals;
  counters_.data_read_bytes += (inputs_read + residuals) * design_.activation_bytes();
  counters_.data_write_bytes += outputs * design_.activation_bytes();
}

void Nnpe::compute(const NnpeTask& layer, const Tiles& tiles) {
  const Geometry geometry = geometry_of(layer);
  const std::int64_t outputs = geometry.output.elements();
  const int width = design_.activation_bytes();
  const auto tensor = [&](std::int64_t number, std::int64_t first, std::int64_t elements) {
    return buffer(number, first * width, elements * width);
  };
  Bytes narrowed;
  const auto values = [&](ByteView elements) {
    return width == 1 ? elements : narrowed = values_of(elements, width);
  };
  const ByteView input = tensor(layer.input_buffer, layer.input_address - layer.first_row * layer.row_length,
                                geometry.input.elements());
  output_ = tensor(layer.output_buffer, layer.output_address, outputs);
  const auto byte = [](std::int64_t field) { return static_cast<std::uint8_t>(field); };
  const OutputStage stage{byte(layer.zero_point), byte(layer.lowest), byte(layer.residual_zero_point),
                          static_cast<std::int32_t>(layer.add_residual * layer.residual_multiplier)};

  if (layer.maximum != 0) {
    max_pool(geometry, values(input), output_.first(outputs));
  } else if (layer.pool != 0) {
    const ChannelScale scale{static_cast<std::int32_t>(layer.pool_bias),
                             static_cast<std::int16_t>(layer.pool_multiplier), byte(layer.pool_shift)};
    average_pool(geometry, scale, stage, values(input), output_.first(outputs));
  } else {
    const ByteView residual = layer.add_residual != 0
                                  ? values(tensor(layer.residual_buffer, layer.residual_address, outputs))
                                  : ByteView();
    kernel(layer, geometry, tiles).run(input, stage, residual, output_.first(outputs));
  }
  widen(output_, width);
}

const Parameters::Kernel& Nnpe::kernel(const NnpeTask& layer, const Geometry& geometry, const Tiles& tiles) {
  const KernelRows rows(design_, geometry, static_cast<int>(layer.packed_rows));
  if (rows.packed() != layer.packed_rows) throw std::invalid_argument("the packed kernel rows collide");
  const ParameterLayout layout = rows.layout();
  if (tiles.count > 0) return streamed(tiles).kernel(geometry, layout, tiles);

  // The layer's share of the resident memories, as one tile.
  const Tiles whole = layout.whole();
  Parameters& kept = resident_[{layer.resident_row, layer.resident_group}];
  if (std::ssize(kept.bytes) < layout.bytes(whole)) {
    const auto take = [&](ByteView memory, std::int64_t first, std::int64_t count, std::int64_t pitch,
                          std::int64_t to) {
      if ((first + count) * pitch > std::ssize(memory))
        throw std::invalid_argument("a layer's weights were not loaded");
      std::ranges::copy(memory.subspan(first * pitch, count * pitch), &kept.bytes[to]);
    };
    kept.bytes.resize(layout.bytes(whole));
    take(resident_scales_, layer.resident_group, layout.groups(), layout.scale_pitch(), 0);
    take(resident_weights_, layer.resident_row, layout.groups() * layout.rows_per_group(),
         layout.weight_pitch(), whole.scale_beats * design_.bus_bytes());
  }
  return kept.kernel(geometry, layout, whole);
}

ByteSpan Nnpe::buffer(std::int64_t number, std::int64_t address, std::int64_t bytes) {
  if (address < 0 || address + bytes > std::int64_t{design_.nnpe.buffer_kib} * 1024) {
    throw std::invalid_argument("a tensor reaches outside its buffer");
  }
  return first_bytes(buffers_.at(number), address + bytes).subspan(address);
}

ByteSpan Nnpe::load_target(int load, std::int64_t bytes) {
  const auto layer = descriptor().get<NnpeTask>();
  if (load == 2) {
    resident_.clear();
    return first_bytes(layer.loads_scales != 0 ? resident_scales_ : resident_weights_, bytes);
  }
  return buffer(load == 0 ? layer.input_buffer : layer.residual_buffer, 0, bytes);
}

ByteSpan Nnpe::store_source(std::int64_t bytes) {
  return buffer(descriptor().get<NnpeTask>().output_buffer, header().store_address % design_.bus_bytes(),
                bytes);
}

}  // namespace hydrate
