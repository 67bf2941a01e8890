// A stream's shapes as the RTL's parameters.
#pragma once

#include <map>

#include "model/design/stage_sizes.hpp"

namespace hydrate {

constexpr int kMostStages = 16;
constexpr int kStageFieldBits = 16;

// In the order that they have in SHAPES.
inline std::vector<std::pair<std::string, int>> stage_fields(const Design& design, const StreamStage& stage) {
  const Window& window = stage.window;
  return {{"ENDING", static_cast<int>(stage.ending)},
          {"IN_HEIGHT", stage.input.height},
          {"IN_WIDTH", stage.input.width},
          {"IN_CHANNELS", stage.input.channels},
          {"IN_BITS", stage.input_bits},
          {"KERNEL_HEIGHT", window.height},
          {"KERNEL_WIDTH", window.width},
          {"STRIDE_Y", window.stride_y},
          {"STRIDE_X", window.stride_x},
          {"PAD_TOP", window.pad_top},
          {"PAD_LEFT", window.pad_left},
          {"OUT_HEIGHT", stage.output.height},
          {"OUT_WIDTH", stage.output.width},
          {"OUT_CHANNELS", stage.output.channels},
          {"OUT_BITS", stage.output_bits},
          {"UNITS", stage.units},
          {"LANES", stage.lanes},
          {"SUM_BITS", stage.sum_bits},
          {"TAP_SCALES", stage.tap_scales},
          {"RING_ROWS", StageSizes{design, stage}.ring_rows()}};
}

// The module `stream` has these, and SHAPES.
inline std::map<std::string, std::int64_t> stream_parameters(const Design& design) {
  return {{"BUS_BYTES", design.bus_bytes()},
          {"BURST_BYTES", design.bus.burst_bytes},
          {"LANE_TYPE", static_cast<int>(design.lane.type)},
          {"TREE_FAN_IN", design.lane.tree_fan_in},
          {"VALUE_BITS", design.stream.value_bits()},
          {"FRACTION_BITS", design.stream.fraction_bits},
          {"BATCH", design.stream.batch},
          {"TILE_ROWS", StreamEnds(design).tile_rows},
          {"STAGES", std::ssize(design.stream.stages)},
          {"BUSIEST", busiest_stage(design)}};
}

}  // namespace hydrate
