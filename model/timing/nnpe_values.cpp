// What the NNPE computes for a descriptor. nnpe.cpp has its cycles.
#include <algorithm>
#include <stdexcept>

#include "model/compiler/kernel_rows.hpp"
#include "model/kernels/elements.hpp"
#include "model/kernels/output_stage.hpp"
#include "model/kernels/pooling.hpp"
#include "model/timing/blocks.hpp"
#include "model/timing/nnpe_walk.hpp"

namespace hydrate {
namespace {

std::uint8_t byte(std::int64_t field) { return static_cast<std::uint8_t>(field); }

int narrow(std::int64_t field) { return static_cast<int>(field); }

OutputStage stage_of(const NnpeTask& task) {
  const bool adds = task.reads_residual != 0 && task.multiplies == 0;
  return {byte(task.zero_point), byte(task.lowest), byte(task.residual_zero_point),
          adds ? narrow(task.residual_multiplier) : 0};
}

// Gathered taps as an input: a row for each, and windows that do not overlap.
Geometry gathered(std::int64_t pixels, std::int64_t taps, std::int64_t length, std::int64_t outputs) {
  if (pixels * taps * length > std::int64_t{1} << 31)
    throw std::invalid_argument("the windows are too large");
  return {{narrow(pixels * taps), 1, narrow(length)},
          {narrow(pixels), 1, narrow(outputs)},
          {.height = narrow(taps), .stride_y = narrow(taps)}};
}

std::int32_t wrapping_sum(std::int32_t one, std::int32_t other) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(one) + static_cast<std::uint32_t>(other));
}

}  // namespace

void Nnpe::compute(const NnpeTask& task, const Tiles& tiles) {
  const int width = design_.activation_bytes();
  const OutputPart part = outputs_of(task);
  const bool writes = task.suspends == 0 && task.fills_table == 0;
  const ByteSpan target = writes ? buffer(task.output_buffer, task.output_address * width,
                                          (part.element(part.count() - 1) + 1) * width)
                                 : ByteSpan();
  output_ = writes && part.is_one_run() ? target : first_bytes(packed_outputs_, part.count() * width);
  const ByteSpan values = output_.first(part.count());

  if (task.maximum != 0) {
    pool(task, values, max_pool);
  } else if (task.pool != 0) {
    std::vector<std::int32_t> sums(part.count());
    pool(task, std::span(sums), sum_pool);
    const ChannelScale scale{narrow(task.pool_bias), static_cast<std::int16_t>(task.pool_multiplier),
                             byte(task.pool_shift)};
    finish(task, sums, std::vector(task.output_channels, scale), values);
  } else {
    convolve(task, tiles, values);
  }

  if (task.tabulates != 0)
    std::ranges::transform(values, values.begin(), [&](auto value) { return table_[value]; });
  if (task.fills_table != 0) {
    for (std::int64_t index = 0; index < part.count(); index += part.channels)
      table_[byte(part.element(index))] = values[index];
  }
  if (!writes) {
    output_ = {};
    return;
  }
  widen(output_, width);
  if (part.is_one_run()) return;
  part.for_each_run([&](std::int64_t element, std::int64_t packed, std::int64_t length) {
    std::copy_n(&output_[packed * width], length * width, &target[element * width]);
  });
}

template <typename Value>
void Nnpe::pool(const NnpeTask& task, std::span<Value> outputs,
                void (*reduce)(const Geometry&, ByteView, std::span<Value>)) {
  const int width = design_.activation_bytes();
  const ByteView input = buffer(task.input_buffer, 0, std::int64_t{design_.nnpe.buffer_kib} * 1024);
  const auto run = [&](const Geometry& geometry, ByteView elements, std::span<Value> to) {
    width == 1 ? reduce(geometry, elements, to) : reduce(geometry, values_of(elements, width), to);
  };
  if (const auto plain = plain_windows(task, std::ssize(input) / width))
    return run(plain->geometry, input.subspan(plain->first * width, plain->geometry.input.elements() * width),
               outputs);
  const Geometry row =
      gathered(task.output_columns, task.kernel_rows * task.taps, task.output_channels, task.output_channels);
  Bytes taps(row.input.elements() * width);
  for (std::int64_t index = 0; index < task.output_rows; ++index) {
    gather_taps(task, index, input, width, taps);
    run(row, taps, outputs.subspan(index * row.output.elements(), row.output.elements()));
  }
}

void Nnpe::convolve(const NnpeTask& task, const Tiles& tiles, ByteSpan outputs) {
  const int width = design_.activation_bytes();
  ByteView input = buffer(task.input_buffer, 0, std::int64_t{design_.nnpe.buffer_kib} * 1024);
  Geometry geometry;
  if (const auto plain = plain_windows(task, std::ssize(input) / width)) {
    geometry = plain->geometry;
    input = input.subspan(plain->first * width, geometry.input.elements() * width);
  } else {
    // Only fp32 lanes round, and so need to know where a tap ends.
    const std::int64_t taps = task.kernel_rows * task.taps;
    geometry = gathered(task.output_rows * task.output_columns, width == 1 ? 1 : taps,
                        width == 1 ? taps * task.span : task.span, task.output_channels);
    const std::int64_t row_bytes = task.output_columns * taps * task.span * width;
    gathered_.resize(task.output_rows * row_bytes);
    for (std::int64_t row = 0; row < task.output_rows; ++row)
      gather_taps(task, row, input, width, ByteSpan(gathered_).subspan(row * row_bytes, row_bytes));
    input = gathered_;
  }

  const Parameters::Kernel& weights = kernel(task, geometry, tiles);
  if (task.resumes == 0 && task.suspends == 0)
    return weights.run(input, stage_of(task), residual(task), outputs);
  std::vector<std::int32_t> sums(outputs.size());
  weights.accumulate(input, sums);
  finish(task, sums, weights.scales, outputs);
}

// From the sums to the output stage's bytes, or to the carried sums, of which a row holds one pixel of one
// group.
void Nnpe::finish(const NnpeTask& task, std::span<std::int32_t> sums, std::span<const ChannelScale> scales,
                  ByteSpan outputs) {
  const std::int64_t pixels = task.output_rows * task.output_columns;
  const std::int64_t channels = task.output_channels;
  const ByteView others = residual(task);
  if (task.multiplies != 0) {
    for (std::size_t index = 0; index < sums.size(); ++index)
      sums[index] = narrow((byte(sums[index]) - task.pad_value) * (others[index] - task.residual_zero_point));
  }
  if (task.resumes != 0 || task.suspends != 0) {
    const int units = design_.nnpe.units;
    if (ceil_div(channels, units) * pixels > design_.nnpe.carried_rows)
      throw std::invalid_argument("there are more sums than can be carried");
    carried_.resize(std::int64_t{design_.nnpe.carried_rows} * units);
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
        std::int32_t& sum = sums[pixel * channels + channel];
        std::int32_t& carried = carried_[(channel / units * pixels + pixel) * units + channel % units];
        if (task.resumes != 0) sum = wrapping_sum(sum, carried);
        if (task.suspends != 0) carried = wrapping_sum(sum, scales[channel].bias);
      }
    }
  }
  if (task.suspends != 0) return;
  requantise_block({sums.data(), channels, pixels, channels}, scales, stage_of(task),
                   others.empty() ? nullptr : others.data(), outputs.data());
}

// A value for each output, packed.
ByteView Nnpe::residual(const NnpeTask& task) {
  if (task.reads_residual == 0) return {};
  const int width = design_.activation_bytes();
  OutputPart part = outputs_of(task);
  if (task.broadcasts != 0) part.row_pitch = part.column_pitch = 0;
  ByteView elements = buffer(task.residual_buffer, task.residual_address * width,
                             (part.element(part.count() - 1) + 1) * width);
  if (!part.is_one_run()) {
    residual_.resize(part.count() * width);
    part.for_each_run([&](std::int64_t element, std::int64_t packed, std::int64_t length) {
      std::copy_n(&elements[element * width], length * width, &residual_[packed * width]);
    });
    elements = residual_;
  }
  return width == 1 ? elements : residual_ = values_of(elements, width);
}

const Parameters::Kernel& Nnpe::kernel(const NnpeTask& task, const Geometry& geometry, const Tiles& tiles) {
  const KernelRows rows(design_, {task.kernel_rows, task.taps, task.span}, task.row_length,
                        task.unaligned != 0, narrow(task.packed_rows));
  if (rows.packed() != task.packed_rows) throw std::invalid_argument("the packed kernel rows collide");
  const ParameterLayout layout = rows.layout(task.output_channels);
  if (tiles.count > 0) return streamed(tiles).kernel(geometry, layout, tiles);

  // The layer's share of the resident memories, as one tile.
  const std::int64_t first_row = tiles.address;
  const std::int64_t first_group = tiles.beats;
  const Tiles whole = layout.whole();
  Parameters& kept = resident_[{first_row, first_group}];
  if (std::ssize(kept.bytes) < layout.bytes(whole)) {
    const auto take = [&](ByteView memory, std::int64_t first, std::int64_t count, std::int64_t pitch,
                          std::int64_t to) {
      if ((first + count) * pitch > std::ssize(memory))
        throw std::invalid_argument("a layer's weights were not loaded");
      std::ranges::copy(memory.subspan(first * pitch, count * pitch), &kept.bytes[to]);
    };
    kept.bytes.resize(layout.bytes(whole));
    take(resident_scales_, first_group, layout.groups(), layout.scale_pitch(), 0);
    take(resident_weights_, first_row, layout.groups() * layout.rows_per_group(), layout.weight_pitch(),
         whole.scale_beats * design_.bus_bytes());
  }
  return kept.kernel(geometry, layout, whole);
}

}  // namespace hydrate
