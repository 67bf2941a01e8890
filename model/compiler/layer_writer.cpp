#include "model/compiler/layer_writer.hpp"

#include <utility>

#include "model/base/error.hpp"
#include "model/kernels/elements.hpp"

namespace hydrate {

LayerWriter::LayerWriter(Builder& builder, const LayerPlan& plan, int index)
    : builder_(builder),
      index_(index),
      layer_(builder.network.layers[index]),
      plan_(plan),
      broadcasts_(layer_.residual && layer_.broadcasts(builder.network.tensor(*layer_.residual).shape)),
      input_buffer_(plan_.input_buffer) {}

std::int64_t LayerWriter::place_in_beat(std::int64_t element) const {
  const std::int64_t beat = builder_.design.bus_bytes() / builder_.design.activation_bytes();
  return element & (beat - 1);
}

std::int64_t LayerWriter::origin(TensorId id, std::int64_t first) const {
  return home(id).buffer ? 0 : place_in_beat(first) - first;
}

void LayerWriter::set_load(TensorId id, const Interval& elements, std::int64_t& address,
                           std::int64_t& beats) const {
  if (home(id).buffer || elements.count == 0) return;
  const int width = builder_.design.activation_bytes();
  const std::int64_t lead = place_in_beat(elements.first);
  address = home(id).address + (elements.first - lead) * width;
  beats = builder_.beats((lead + elements.count) * width);
}

std::int64_t LayerWriter::read(TensorId id, const Interval& elements) {
  input_buffer_ = home(id).buffer.value_or(plan_.input_buffer);
  set_load(id, elements, loads_.load0_address, loads_.load0_beats);
  return origin(id, elements.first);
}

void LayerWriter::load_strip(const Interval& elements, std::int64_t place) {
  Header header;
  set_load(layer_.input, elements, header.load0_address, header.load0_beats);
  const std::int64_t first_byte = (place - place_in_beat(place)) * builder_.design.activation_bytes();
  push(header, {}, {.input_buffer = input_buffer_, .input_address = first_byte});
}

// The entries pass through the output's buffer, which is still free, one in each cycle.
void LayerWriter::fill_table() {
  if (!layer_.table) return;
  constexpr int kEntries = 256;
  const int width = builder_.design.activation_bytes();
  const Address address = builder_.add_constant(std::int64_t{kEntries} * width,
                                                [&] { return elements_of(layer_.table->entries, width); });
  push(
      {.execute = 1, .load0_address = address, .load0_beats = builder_.beats(std::int64_t{kEntries} * width)},
      {},
      {.pool = 1,
       .maximum = 1,
       .fills_table = 1,
       .unaligned = 1,
       .input_buffer = plan_.output_buffer,
       .output_buffer = plan_.input_buffer,
       .input_rows = 1,
       .row_length = kEntries,
       .kernel_rows = 1,
       .taps = 1,
       .span = 1,
       .column_step = 1,
       .output_rows = 1,
       .output_columns = kEntries,
       .output_channels = 1,
       .output_pitch = 1,
       .output_row_step = 1,
       .held_pixels = 1,
       .packed_rows = 1});
}

OutputPart LayerWriter::part_of(const LoopBox& box) const {
  const Shape& shape = layer_.output.shape;
  const std::int64_t row = std::int64_t{shape.width} * shape.channels;
  return {box[0].first * row + box[1].first * shape.channels + box[2].first,
          box[0].count,
          box[1].count,
          box[2].count,
          row,
          shape.channels};
}

void LayerWriter::begin_tile(const LoopBox& tile) {
  const OutputPart part = part_of(tile);
  output_origin_ = origin(index_ + 1, part.first);
  if (!layer_.residual) return;
  const Interval residual = broadcasts_ ? tile[2] : Interval{part.first, part.count()};
  residual_origin_ = origin(*layer_.residual, residual.first);
  set_load(*layer_.residual, residual, loads_.load1_address, loads_.load1_beats);
}

void LayerWriter::end_tile(const LoopBox& tile) {
  if (home(index_ + 1).buffer) return;
  const OutputPart part = part_of(tile);
  const int width = builder_.design.activation_bytes();
  builder_.program.cnn.back().edit<Header>([&](Header& header) {
    header.store_address = home(index_ + 1).address + part.first * width;
    header.store_bytes = part.count() * width;
  });
}

void LayerWriter::add(NnpeTask task, const OutputPart& part, const Tiles& tiles,
                      std::optional<Address> first_weight) {
  task.input_buffer = input_buffer_;
  task.residual_buffer = plan_.residual_buffer;
  task.output_buffer = plan_.output_buffer;
  task.output_address = output_origin_ + part.first;
  task.output_rows = part.rows;
  task.output_columns = part.columns;
  task.output_channels = part.channels;
  task.output_pitch = part.columns > 1 ? part.column_pitch : part.channels;
  task.output_row_step =
      part.rows > 1 ? part.row_pitch - (part.columns - 1) * part.column_pitch : part.channels;
  if (task.reads_residual != 0) {
    task.broadcasts = broadcasts_;
    task.residual_address =
        residual_origin_ + (broadcasts_ ? part.first % layer_.output.shape.channels : part.first);
  }
  Header header = std::exchange(loads_, {});
  header.execute = 1;
  push(header, tiles, task, {.part = task.suspends != 0 ? OutputPart{} : part, .first_weight = first_weight});
}

void LayerWriter::push(Header header, const Tiles& tiles, const NnpeTask& task, TaskInfo info) {
  info.name = layer_.name;
  info.engine = Design::kNnpeEngine;
  info.layer = index_;
  info.continues = std::exchange(begun_, true);
  builder_.require_ring(std::ssize(builder_.program.cnn) + 1);
  header.tag = builder_.add_task(std::move(info));
  try {
    builder_.program.cnn.push_back(Descriptor().set(header).set(tiles).set(task));
  } catch (const InputError& error) {
    refuse("network '{}', {}: {}", builder_.network.name, layer_.name, error.what());
  }
}

}  // namespace hydrate
