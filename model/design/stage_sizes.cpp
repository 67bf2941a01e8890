#include "model/design/stage_sizes.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "model/base/error.hpp"
#include "model/design/buffer_shape.hpp"
#include "model/kernels/booth.hpp"

namespace hydrate {
namespace {

constexpr int kAtLanes = 2;  // cycles from a step

// From a step's products to its sum. Each level of the stream's own trees adds eight terms.
int adding_cycles(const Design& design, const StreamStage& stage) {
  if (static_cast<int>(design.lane.type) < kSharedLaneTypes)
    return sacc_latency(design.lane, stage.lanes) - 1;
  const int leaf_lanes = !has_signs(design.lane.type) ? 1 : stage.input_bits == 1 ? 32 : 8;
  int levels = 1;
  for (int reach = 8 * leaf_lanes; reach < stage.lanes; reach *= 8) ++levels;
  return levels + (stage.tap_scales > 0 ? 1 : 0) + 1;
}

}  // namespace

int StageSizes::operands() const {
  return stage.input.channels + (recurs() ? stage.output.channels : 0) +
         (stage.ending >= Ending::kRounded ? 1 : 0);
}

int StageSizes::rows_needed(int output_row) const {
  if (output_row + 1 == stage.output.height) return stage.input.height;
  return std::min(stage.input.height,
                  output_row * stage.window.stride_y - stage.window.pad_top + stage.window.height);
}

int StageSizes::rows_freed(int output_row) const {
  if (output_row < 0) return 0;
  if (output_row + 1 == stage.output.height) return stage.input.height;
  return std::clamp((output_row + 1) * stage.window.stride_y - stage.window.pad_top, 0,
                    rows_needed(output_row));
}

int StageSizes::ring_rows() const {
  int span = 0;
  for (int row = 0; row < stage.output.height; ++row)
    span = std::max(span, rows_needed(row) - rows_freed(row - 1));
  return span + design.stream.fifo_rows;
}

int StageSizes::closing_cycles() const {
  constexpr std::array kEndingCycles{0, 1, 5, 0, 1, 7};
  return adding_cycles(design, stage) + kEndingCycles.at(static_cast<int>(stage.ending)) + 1;
}

std::int64_t StageSizes::pixel_cycles() const {
  if (pools() || design.lane.type != LaneType::kBooth) return pixel_steps();
  if (stage.step_cycles.empty()) return pixel_steps() * most_two_speed_cycles(design.weight_bits());
  return std::reduce(stage.step_cycles.begin(), stage.step_cycles.end(), std::int64_t{0});
}

std::int64_t StageSizes::frame_cycles() const {
  return stage.output.pixels() * (pixel_cycles() + (recurs() ? kAtLanes + closing_cycles() + 1 : 0));
}

std::int64_t StageSizes::weight_pitch() const { return row_pitch(weight_row_bytes(), design.bus_bytes()); }

std::int64_t StageSizes::ending_pitch() const {
  return ending_bytes() == 0 ? 0 : row_pitch(stage.units * ending_bytes(), design.bus_bytes());
}

std::int64_t StageSizes::first_ending_byte() const {
  return round_up(pixel_steps() * weight_pitch(), design.bus_bytes());
}

std::int64_t StageSizes::first_setting_byte() const {
  return first_ending_byte() + round_up(groups() * ending_pitch(), design.bus_bytes());
}

std::int64_t StageSizes::parameter_bytes() const {
  return pools() ? 0 : first_setting_byte() + round_up(setting_bytes(), design.bus_bytes());
}

StreamEnds::StreamEnds(const Design& design) {
  constexpr std::int64_t kTileBytes = 2048;  // at least, which hides DRAM's latency
  if (design.stream.stages.empty())
    refuse("design '{}' is a stream, which this command cannot shape for a network", design.name);
  const StreamStage &first = design.stream.stages.front(), &last = design.stream.stages.back();
  const std::int64_t bus = design.bus_bytes();
  pixel_bytes = row_pitch(ceil_div(StageSizes{design, first}.pixel_bits(), 8), bus);
  row_bytes = pixel_bytes * first.input.width;
  frame_bytes = row_bytes * first.input.height;
  const std::int64_t wanted = std::min<std::int64_t>(ceil_div(kTileBytes, row_bytes),
                                                     std::int64_t{first.input.height} * design.stream.batch);
  tile_rows = static_cast<int>(round_up(wanted, bus / std::gcd(bus, row_bytes)));
  item_bytes = last.units * last.output_bits / 8;
  frame_items = last.output.pixels() * StageSizes{design, last}.groups();
  result_bytes = frame_items * item_bytes;
}

int busiest_stage(const Design& design) {
  const std::vector<StreamStage>& stages = design.stream.stages;
  return static_cast<int>(std::ranges::max_element(stages, {},
                                                   [&](const StreamStage& stage) {
                                                     return StageSizes{design, stage}.frame_steps();
                                                   }) -
                          stages.begin());
}

int sacc_latency(const Design::Lane& lane, int lanes) {
  const auto log2 = [](int value) { return std::countr_zero(static_cast<unsigned>(value)); };
  if (lane.type == LaneType::kFp32) return 5 + 4 * log2(lanes);
  const int terms = shifts(lane.type) ? lanes / 4 : lanes;
  return 2 + static_cast<int>(ceil_div(log2(terms), log2(lane.tree_fan_in)));
}

}  // namespace hydrate
