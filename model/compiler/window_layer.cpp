// A descriptor for each box of a tile and piece of the window.
#include <map>

#include "model/compiler/layer_kinds.hpp"
#include "model/compiler/weight_blocks.hpp"

namespace hydrate {
namespace {

// How a window moves along the rows or the columns of the input.
struct Slide {
  std::int64_t inputs, taps, stride, pad;

  std::int64_t taps_inside(std::int64_t output) const {
    return Interval{output * stride - pad, taps}.within({0, inputs}).count;
  }
};

class WindowLayer {
 public:
  WindowLayer(LayerWriter& writer, const std::optional<ResidentLayer>& resident)
      : writer_(writer),
        builder_(writer.builder()),
        layer_(writer.layer()),
        tiling_(writer.tiling()),
        nest_(builder_.design, builder_.network.geometry(layer_), layer_.kind),
        window_(layer_.window),
        resident_(resident) {}

  void write() {
    const std::size_t first_task = builder_.program.tasks.size();
    writer_.fill_table();
    writer_.for_each_tile([&](const LoopBox& tile) {
      if (tiling_.feed == Feed::kStrips) load_strips(tile);
      if (tiling_.feed == Feed::kOneRun) load_run(tile, whole_window(tile), spans_rows(tile));
      for_each_box(tile, {tiling_.chain[0], tiling_.chain[1], tile[2].count}, [&](const LoopBox& pixels) {
        for_each_even_run(pixels[0], down_, [&](const Interval& rows) {
          for_each_even_run(pixels[1], across_, [&](const Interval& columns) {
            write_pixels({rows, columns, tile[2]});
          });
        });
      });
    });
    builder_.program.tasks.at(first_task).real_weights = nest_.real_weights();
  }

 private:
  // An average that does not count its padding has a scale for each number of inputs.
  template <typename Visit>
  void for_each_even_run(const Interval& outputs, const Slide& slide, const Visit& visit) const {
    if (layer_.counts_padding) return visit(outputs);
    for (Interval run{outputs.first, 1}; run.first < outputs.end(); run = {run.end(), 1}) {
      while (run.end() < outputs.end() && slide.taps_inside(run.end()) == slide.taps_inside(run.first))
        ++run.count;
      visit(run);
    }
  }

  bool spans_rows(const LoopBox& tile) const {
    return tile[1].count == layer_.output.shape.width && tile[2].count == layer_.output.shape.channels;
  }

  LoopBox whole_window(const LoopBox& box) const { return whole_box(nest_.window(box[2])); }

  // Of the first window and kernel row, and of the first input of its first tap.
  std::int64_t top(const LoopBox& box, const LoopBox& piece) const {
    return box[0].first * window_.stride_y - window_.pad_top + piece[0].first * window_.dilation_y;
  }
  std::int64_t left(const LoopBox& box, const LoopBox& piece) const {
    return (box[1].first * window_.stride_x - window_.pad_left) * nest_.geometry.input.channels +
           piece[1].first * nest_.tap_step + nest_.tap_inputs(box[2]).first + piece[2].first;
  }

  Interval columns_read(const LoopBox& box, const LoopBox& piece) const {
    const std::int64_t length = nest_.convolves() ? piece[2].count : box[2].count;
    return Interval{left(box, piece), (box[1].count - 1) * window_.stride_x * nest_.geometry.input.channels +
                                          (piece[1].count - 1) * nest_.tap_step + length}
        .within({0, nest_.row_length});
  }

  void load_run(const LoopBox& box, const LoopBox& piece, bool whole_rows) {
    const Interval rows = Interval{top(box, piece), (box[0].count - 1) * window_.stride_y +
                                                        (piece[0].count - 1) * window_.dilation_y + 1}
                              .within({0, nest_.geometry.input.height});
    const Interval columns = whole_rows ? Interval{0, nest_.row_length} : columns_read(box, piece);
    const bool all_padding = rows.count == 0 || columns.count == 0;
    origin_ =
        writer_.read(layer_.input, {rows.first * nest_.row_length + columns.first,
                                    all_padding ? 0 : (rows.count - 1) * nest_.row_length + columns.count});
  }

  // `origin_` is then the place of the first kernel row's column 0.
  void load_strips(const LoopBox& tile) {
    const LoopBox whole = whole_window(tile);
    const Interval columns = columns_read(tile, whole);
    strip_pitch_ = strip_pitch(nest_, columns.count);
    const auto first_of = [&](std::int64_t row) { return row * nest_.row_length + columns.first; };
    origin_ = writer_.place_in_beat(first_of(top(tile, whole))) - columns.first;
    for (int kernel_row = 0; kernel_row < window_.height && columns.count > 0; ++kernel_row) {
      const std::int64_t row = top(tile, whole) + std::int64_t{kernel_row} * window_.dilation_y;
      if (row < 0 || row >= nest_.geometry.input.height) continue;
      writer_.load_strip({first_of(row), columns.count}, origin_ + columns.first + kernel_row * strip_pitch_);
    }
  }

  void write_pixels(const LoopBox& pixels) {
    const std::int64_t size = nest_.bundle_outputs;
    for (std::int64_t first = pixels[2].first / size * size; first < pixels[2].end(); first += size) {
      const LoopBox bundle{pixels[0], pixels[1], pixels[2].within({first, size})};
      for_each_box(bundle, tiling_.chain, [&](const LoopBox& box) { write_chain(box); });
    }
  }

  void write_chain(const LoopBox& box) {
    const LoopBox whole = whole_window(box);
    const std::int64_t links = count_boxes(box_size(whole), tiling_.piece) * nest_.passes;
    std::int64_t link = 0;
    for_each_box(whole, tiling_.piece, [&](const LoopBox& piece) {
      if (tiling_.feed == Feed::kEachPiece) load_run(box, piece, false);
      for (int pass = 0; pass < nest_.passes; ++pass, ++link) {
        NnpeTask task = walk(box, piece);
        task.resumes = link > 0;
        task.suspends = link + 1 < links;
        set_output_stage(task, box);
        nest_.convolves() ? convolve(task, box, {box[2], piece, pass, link == 0})
                          : writer_.add(task, writer_.part_of(box));
      }
    });
  }

  // A step that is never taken is left at 0, as it might not fit its field.
  NnpeTask walk(const LoopBox& box, const LoopBox& piece) const {
    const auto& [in, out, window, pad_value, groups] = nest_.geometry;
    const bool strips = tiling_.feed == Feed::kStrips;
    const int packed = nest_.convolves() ? nest_.rows(box_size(piece), tiling_.most_packed).packed() : 1;
    const std::int64_t row_step = std::int64_t{packed} * window.dilation_y;
    return {.pool = !nest_.convolves(),
            .maximum = layer_.kind == LayerKind::kMaxPool,
            .multiplies = layer_.kind == LayerKind::kMultiply,
            .unaligned = nest_.unaligned,
            .input_address =
                origin_ + (strips ? piece[0].first * strip_pitch_ : top(box, piece) * nest_.row_length),
            .input_rows = in.height,
            .row_length = nest_.row_length,
            .first_row = top(box, piece),
            .first_column = left(box, piece),
            .kernel_rows = piece[0].count,
            .kernel_row_step = row_step,
            .kernel_step = piece[0].count <= packed ? 0
                           : strips                 ? strip_pitch_
                                                    : row_step * nest_.row_length,
            .taps = piece[1].count,
            .tap_step = piece[1].count > 1 ? nest_.tap_step : in.channels,
            .span = piece[2].count,
            .row_stride = window.stride_y,
            .line_step = box[0].count > 1 ? window.stride_y * nest_.row_length : 0,
            .column_step = box[1].count > 1 ? std::int64_t{window.stride_x} * in.channels : 0,
            .pad_value = pad_value,
            .held_pixels = nest_.convolves() ? builder_.design.nnpe.held_pixels : 1,
            .packed_rows = packed};
  }

  void set_output_stage(NnpeTask& task, const LoopBox& box) const {
    if (!layer_.has_output_stage()) return;
    const OutputStage stage = builder_.network.output_stage(layer_);
    task.reads_residual = layer_.residual && task.suspends == 0;
    task.tabulates = layer_.table && task.suspends == 0;
    task.zero_point = stage.zero_point;
    task.lowest = stage.lowest;
    task.residual_zero_point = stage.residual_zero_point;
    task.residual_multiplier = stage.residual_multiplier;
    if (nest_.convolves() || !builder_.with_values) return;
    const std::int64_t inside = down_.taps_inside(box[0].first) * across_.taps_inside(box[1].first);
    const ChannelScale& scale = layer_.scales.at(layer_.counts_padding ? 0 : inside - 1);
    task.pool_bias = task.resumes != 0 ? 0 : scale.bias;
    task.pool_multiplier = scale.multiplier;
    task.pool_shift = scale.shift;
  }

  void convolve(const NnpeTask& task, const LoopBox& box, const WeightBlock& block) {
    const OutputPart part = writer_.part_of(box);
    if (resident_)
      return writer_.add(task, part, {.address = resident_->row, .beats = resident_->group},
                         resident_->first_weight);
    const auto [known, is_new] = blocks_.try_emplace(block);
    Tiles& tiles = known->second;
    if (is_new) {
      const Design::Nnpe& nnpe = builder_.design.nnpe;
      const ParameterLayout layout = block.layout(nest_, tiling_);
      const int rows =
          nnpe.tile_rows > 0 ? std::min(nnpe.tile_rows, nnpe.parameter_rows) : nnpe.parameter_rows;
      tiles = layout.tiles(0, std::max<std::int64_t>(1, rows / layout.rows_per_group()));
      tiles.address = builder_.add_constant(
          layout.bytes(tiles), [&] { return block.pack(builder_, layer_, nest_, layout, tiles); });
    }
    writer_.add(task, part, tiles, tiles.address + tiles.scale_beats * builder_.design.bus_bytes());
  }

  LayerWriter& writer_;
  Builder& builder_;
  const Layer& layer_;
  const Tiling& tiling_;
  WindowNest nest_;
  const Window& window_;
  Slide down_{nest_.geometry.input.height, window_.height, window_.stride_y, window_.pad_top};
  Slide across_{nest_.geometry.input.width, window_.width, window_.stride_x, window_.pad_left};
  const std::optional<ResidentLayer>& resident_;
  std::map<WeightBlock, Tiles> blocks_;
  std::int64_t origin_ = 0, strip_pitch_ = 0;
};

}  // namespace

void write_window_layer(LayerWriter& writer, const std::optional<ResidentLayer>& resident) {
  WindowLayer(writer, resident).write();
}

}  // namespace hydrate
