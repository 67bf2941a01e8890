#include "model/timing/nnpe_walk.hpp"

#include <algorithm>
#include <stdexcept>

#include "model/compiler/boxes.hpp"
#include "model/kernels/elements.hpp"

namespace hydrate {

std::optional<PlainWindows> plain_windows(const NnpeTask& task, std::int64_t buffer_elements) {
  const std::int64_t channels = task.tap_step;
  const bool pools = task.pool != 0;
  if (channels == 0 || (pools ? task.output_channels != channels : task.taps != 1)) return std::nullopt;
  const std::int64_t span = pools ? task.taps * channels : task.span;
  for (const std::int64_t length : {span, task.row_length, task.column_step, task.first_column}) {
    if (length % channels != 0) return std::nullopt;
  }
  const std::int64_t last_top = task.first_row + (task.output_rows - 1) * task.row_stride;
  const std::int64_t last_left = task.first_column + (task.output_columns - 1) * task.column_step;
  const Interval rows =
      Interval{task.first_row, last_top + task.kernel_rows - task.first_row}.within({0, task.input_rows});
  const std::int64_t first = task.input_address + (rows.first - task.first_row) * task.row_length;

  const bool in_order =
      (task.kernel_rows <= task.packed_rows || (task.kernel_row_step == task.packed_rows &&
                                                task.kernel_step == task.packed_rows * task.row_length)) &&
      (task.output_rows == 1 ||
       (task.row_stride > 0 && task.line_step == task.row_stride * task.row_length)) &&
      (task.output_columns == 1 || task.column_step > 0);
  const bool overlap = task.first_row > -task.kernel_rows && last_top < task.input_rows &&
                       task.first_column <= 0 && task.first_column > -span && last_left < task.row_length;
  if (!in_order || !overlap || first < 0 || first + rows.count * task.row_length > buffer_elements)
    return std::nullopt;

  const auto narrow = [](std::int64_t field) { return static_cast<int>(field); };
  const auto pixels = [&](std::int64_t elements) { return narrow(elements / channels); };
  return PlainWindows{{{narrow(rows.count), pixels(task.row_length), narrow(channels)},
                       {narrow(task.output_rows), narrow(task.output_columns), narrow(task.output_channels)},
                       {narrow(task.kernel_rows), pixels(span), std::max(1, narrow(task.row_stride)),
                        std::max(1, pixels(task.column_step)), narrow(rows.first - task.first_row),
                        pixels(-task.first_column)},
                       static_cast<std::uint8_t>(task.pad_value)},
                      first};
}

void gather_taps(const NnpeTask& task, std::int64_t output_row, ByteView buffer, int width, ByteSpan taps) {
  const std::int64_t length = task.pool != 0 ? task.output_channels : task.span;
  const Bytes padding = elements_of(Bytes(length, task.pad_value), width);
  auto to = taps.begin();
  for (std::int64_t pixel = 0; pixel < task.output_columns; ++pixel) {
    for (std::int64_t kernel_row = 0; kernel_row < task.kernel_rows; ++kernel_row) {
      const auto [step, run] = std::div(kernel_row, task.packed_rows);
      const std::int64_t row =
          task.first_row + output_row * task.row_stride + step * task.kernel_row_step + run;
      const std::int64_t line =
          task.input_address + output_row * task.line_step + step * task.kernel_step + run * task.row_length;
      const Interval image{0, row >= 0 && row < task.input_rows ? task.row_length : 0};
      for (std::int64_t tap = 0; tap < task.taps; ++tap, to += length * width) {
        const std::int64_t column = task.first_column + pixel * task.column_step + tap * task.tap_step;
        const Interval inside = Interval{column, length}.within(image);
        if (inside.count < length) std::ranges::copy(padding, to);
        if (inside.count == 0) continue;
        if (line + inside.first < 0 || (line + inside.end()) * width > std::ssize(buffer))
          throw std::invalid_argument("a tensor reaches outside its buffer");
        std::copy_n(&buffer[(line + inside.first) * width], inside.count * width,
                    to + (inside.first - column) * width);
      }
    }
  }
}

OutputPart outputs_of(const NnpeTask& task) {
  if (std::min(task.output_pitch, task.output_row_step) < task.output_channels)
    throw std::invalid_argument("a descriptor's outputs overlap");
  return {0,
          task.output_rows,
          task.output_columns,
          task.output_channels,
          (task.output_columns - 1) * task.output_pitch + task.output_row_step,
          task.output_pitch};
}

}  // namespace hydrate
