#include <algorithm>
#include <stdexcept>

#include "model/design/buffer_shape.hpp"
#include "model/timing/blocks.hpp"

namespace hydrate {
namespace {

// Cycles after the sequencer's step.
constexpr int kAtLanes = 6;      // address, four to read, padding
constexpr int kOutputStage = 5;  // take, bias, shift, multiply, add
constexpr int kPoolLatency = 1;
constexpr int kPartialSums = 1;
constexpr int kProduct = 1;
constexpr int kTable = 2;
constexpr int kWrite = 1;

constexpr int kSumBytes = 4;

}  // namespace

bool Nnpe::legal() const {
  const auto layer = descriptor().get<NnpeTask>();
  const bool pools = layer.pool != 0;
  const bool needs_stage =
      layer.multiplies + layer.reads_residual + layer.resumes + layer.suspends + layer.tabulates > 0;
  return std::min({layer.input_rows, layer.kernel_rows, layer.taps, layer.span, layer.output_rows,
                   layer.output_columns, layer.output_channels}) != 0 &&
         std::max({layer.input_buffer, layer.residual_buffer, layer.output_buffer}) < kActivationBuffers &&
         layer.output_buffer != layer.input_buffer &&
         (layer.unaligned != 0 || layer.input_address % BufferShape::kBankBytes == 0) &&
         (layer.reads_residual == 0 || layer.residual_buffer != layer.input_buffer) &&
         (layer.maximum != 0 ? pools && !needs_stage : layer.fills_table == 0) &&
         (layer.multiplies == 0 || (pools && layer.reads_residual != 0 && layer.resumes == 0)) &&
         counts_up_to(layer.held_pixels, pools ? 1 : design_.nnpe.held_pixels) &&
         counts_up_to(layer.packed_rows, pools ? 1 : design_.nnpe.packed_rows);
}

Task Nnpe::execute(Cycle& now) {
  const auto layer = descriptor().get<NnpeTask>();
  const auto tiles = descriptor().get<Tiles>();
  const auto& nnpe = design_.nnpe;
  const std::int64_t vectors =
      layer.pool != 0 ? 1 : ceil_div(layer.span, BufferShape(design_).step_lanes(layer.unaligned != 0));
  const std::int64_t steps_per_sum = ceil_div(layer.kernel_rows, layer.packed_rows) * layer.taps * vectors;
  const int convolved = sacc_latency(design_.lane, nnpe.lanes) + (nnpe.held_pixels > 1 ? kPartialSums : 0);
  const int summed = kAtLanes + (layer.pool != 0 ? kPoolLatency : convolved);
  const int scaled =
      (layer.multiplies != 0 ? kProduct : 0) + kOutputStage + (layer.tabulates != 0 ? kTable : 0);
  const Schedule schedule{
      .groups = ceil_div(layer.output_channels, layer.maximum != 0 ? nnpe.pool_lanes : nnpe.units),
      .steps_per_group = layer.output_rows * layer.output_columns * steps_per_sum,
      .slots = 2,
      .release_delay = summed,
      .drain = summed + (layer.maximum != 0 ? 0 : scaled) + kWrite};
  co_await run_groups(now, schedule, tiles);
  count(layer, schedule.groups, steps_per_sum);
  if (with_values_) compute(layer, tiles);
}

void Nnpe::count(const NnpeTask& layer, std::int64_t groups, std::int64_t steps_per_sum) {
  const auto& nnpe = design_.nnpe;
  const std::int64_t pixels = layer.output_rows * layer.output_columns;
  const std::int64_t outputs = pixels * layer.output_channels;
  const std::int64_t residuals = layer.reads_residual * outputs;
  std::int64_t inputs_read = outputs * steps_per_sum;
  if (layer.pool != 0) {
    counters_.byte_ops += inputs_read;
  } else {
    const std::int64_t window = layer.kernel_rows * layer.taps * layer.span;
    inputs_read = groups * pixels * window;
    counters_.lane_ops += outputs * window;
    counters_.table_read_bytes += groups * ceil_div(pixels, layer.held_pixels) * nnpe.units *
                                  (steps_per_sum * nnpe.lanes * design_.nnpe_weight_bits() / 8 + kScaleBytes);
  }
  counters_.table_read_bytes += layer.tabulates * outputs;
  counters_.multiplies += (layer.maximum != 0 ? 0 : outputs) + residuals;
  counters_.data_read_bytes +=
      (inputs_read + residuals) * design_.activation_bytes() + layer.resumes * outputs * kSumBytes;
  counters_.data_write_bytes += outputs * (layer.suspends != 0 ? kSumBytes : design_.activation_bytes());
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
  if (load == 1) return buffer(layer.residual_buffer, 0, bytes);
  return buffer(layer.input_buffer, header().execute != 0 ? 0 : layer.input_address, bytes);
}

ByteSpan Nnpe::store_source(std::int64_t bytes) {
  return buffer(descriptor().get<NnpeTask>().output_buffer, header().store_address % design_.bus_bytes(),
                bytes);
}

}  // namespace hydrate
