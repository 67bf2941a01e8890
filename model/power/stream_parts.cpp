// Mirrors how rtl/stream sizes and instantiates its modules. A test holds it against synthesis.
#include <bit>

#include "model/design/stage_fields.hpp"
#include "model/power/part_list.hpp"

namespace hydrate {
namespace {

class StreamInventory : public PartList {
 public:
  explicit StreamInventory(const Design& design) : PartList(design), ends_(design) {
    const int reads = design.bus.outstanding_reads;
    add("clock_gate", {});
    add("axi_interconnect", {{"MASTERS", 2}, {"BUS_BYTES", bus_}, {"OUTSTANDING_READS", reads}});
    engine_ = Design::kNnpeEngine;
    Parameters top = stream_parameters(design);
    top["OUTSTANDING_READS"] = reads;
    add("hydrate_stream", top);
    add("engine_shell", {{"BUS_BYTES", bus_}, {"BURST_BYTES", design.bus.burst_bytes}});
    add_source(design.stream.stages.front().input);
    for (const StreamStage& stage : design.stream.stages) add_stage({design, stage});
    add_output_buffer(ends_.item_bytes, design.stream.batch * ends_.frame_items);
    rams.back().frame_accesses = 2 * beats(ends_.result_bytes);
  }

 private:
  double beats(std::int64_t bytes) const { return static_cast<double>(bytes) / static_cast<double>(bus_); }

  // A read wakes the banks that hold its row.
  void add_rows(const std::string& name, Holds holds, std::int64_t pitch, std::int64_t rows,
                std::int64_t reads) {
    add_stream_ram(name, holds, pitch, rows);
    rams.back().frame_accesses = static_cast<double>(reads * ceil_div(pitch, bus_));
  }

  void add_source(const Shape& frame) {
    add("stream_source", {{"BUS_BYTES", bus_},
                          {"PIXEL_BYTES", ends_.pixel_bytes},
                          {"HEIGHT", frame.height},
                          {"WIDTH", frame.width},
                          {"TILE_ROWS", ends_.tile_rows}});
    add_rows("frames", Holds::kData, ends_.pixel_bytes, 2 * ends_.tile_rows * frame.width, frame.pixels());
    rams.back().frame_accesses += 8.0 * ends_.frame_bytes / rams.back().width_bits;
  }

  void add_stage(const StageSizes& sizes) {
    const StreamStage& stage = sizes.stage;
    const auto fields = stage_fields(design_, stage);
    const Parameters all(fields.begin(), fields.end());
    const auto with = [&](Parameters own, std::initializer_list<const char*> names) {
      for (const char* name : names) own[name] = all.at(name);
      return own;
    };
    add("stream_windows", with({{"PIXEL_BITS", sizes.pixel_bits()}, {"RECURRENT", sizes.recurs()}},
                               {"IN_HEIGHT", "IN_WIDTH", "KERNEL_HEIGHT", "KERNEL_WIDTH", "STRIDE_Y",
                                "STRIDE_X", "PAD_TOP", "PAD_LEFT", "OUT_HEIGHT", "OUT_WIDTH", "RING_ROWS"}));
    add_ram({.name = stage.name + "'s FIFO",
             .width_bits = sizes.pixel_bits(),
             .words = std::int64_t{std::bit_ceil<unsigned>(std::max(2, sizes.ring_rows()))} *
                      std::bit_ceil<unsigned>(stage.input.width),
             .frame_accesses = static_cast<double>(sizes.frame_steps() + stage.input.pixels())});
    if (sizes.pools())
      return add("stream_pool", {{"CHANNELS", stage.input.channels}, {"BITS", stage.input_bits}});
    add("stream_matrix", with({{"BUS_BYTES", bus_},
                               {"LANE_TYPE", static_cast<int>(design_.lane.type)},
                               {"FAN_IN", design_.lane.tree_fan_in},
                               {"VALUE_BITS", design_.stream.value_bits()},
                               {"FRACTION_BITS", design_.stream.fraction_bits},
                               {"LAST", &stage == &design_.stream.stages.back()},
                               {"TAPS", sizes.taps()}},
                              {"ENDING", "IN_CHANNELS", "IN_BITS", "TAP_SCALES", "OUT_CHANNELS", "OUT_BITS",
                               "UNITS", "LANES", "SUM_BITS"}));
    add_rows(stage.name + "'s weights", Holds::kTables, sizes.weight_pitch(), sizes.pixel_steps(),
             sizes.frame_steps());
    add_units(stage);
    add_endings(sizes);
  }

  void add_units(const StreamStage& stage) {
    const LaneType type = design_.lane.type;
    if (static_cast<int>(type) < kSharedLaneTypes) return add_vector_units(stage.units, stage.lanes, 1);
    add("dot_unit",
        {{"LANE_TYPE", static_cast<int>(type)},
         {"LANES", stage.lanes},
         {"IN_BITS", type == LaneType::kFixed ? design_.stream.value_bits() : stage.input_bits},
         {"SUM_BITS", stage.sum_bits},
         {"SCALES", stage.tap_scales > 0}},
        stage.units, true);
    if (type == LaneType::kBooth)
      add("booth_multiplier", {{"X_BITS", stage.input_bits + 1}, {"Y_BITS", 8}, {"TWO_SPEED", 1}},
          stage.units * stage.lanes, true);
  }

  void add_endings(const StageSizes& sizes) {
    const StreamStage& stage = sizes.stage;
    if (sizes.ending_bytes() > 0)
      add_rows(stage.name + "'s endings", Holds::kTables, sizes.ending_pitch(), sizes.groups(),
               sizes.groups() * stage.output.pixels());
    if (stage.ending == Ending::kThresholds)
      add("thresholds", {{"SUM_BITS", stage.sum_bits}, {"OUT_BITS", stage.output_bits}}, stage.units);
    if (stage.ending == Ending::kScaled) add("output_stage", {}, stage.units);
    if (!sizes.recurs()) return;
    add("fixed_cell",
        {{"SUM_BITS", stage.sum_bits},
         {"VALUE_BITS", design_.stream.value_bits()},
         {"FRACTION_BITS", design_.stream.fraction_bits},
         {"GROUPS", sizes.groups()}},
        stage.units / 4);
  }

  StreamEnds ends_;
};

}  // namespace

PartList stream_parts(const Design& design) { return StreamInventory(design); }

}  // namespace hydrate
