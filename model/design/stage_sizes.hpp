// The loops, memories and delays of a stream, as the RTL derives them from its stages' shapes.
#pragma once

#include "model/design/design.hpp"

namespace hydrate {

constexpr int kTanhSegments = 32;
constexpr int kFirstStageSettings =
    4;  // bytes: the padding's level, the zero point, the lowest and the highest

// Keeps references to both.
struct StageSizes {
  const Design& design;
  const StreamStage& stage;

  bool pools() const { return stage.ending == Ending::kMaxima; }
  bool recurs() const { return stage.ending == Ending::kCells; }

  // In fixed point a constant one follows a pixel, for the bias. An LSTM's state comes between them.
  int operands() const;
  int sums() const { return stage.output.channels * (recurs() ? 4 : 1); }
  int taps() const { return stage.window.height * stage.window.width; }
  int groups() const { return pools() ? 1 : static_cast<int>(ceil_div(sums(), stage.units)); }
  int vectors() const { return pools() ? 1 : static_cast<int>(ceil_div(operands(), stage.lanes)); }
  std::int64_t pixel_steps() const { return std::int64_t{groups()} * taps() * vectors(); }
  std::int64_t frame_steps() const { return pixel_steps() * stage.output.pixels(); }
  int lanes() const { return pools() ? 0 : stage.units * stage.lanes; }

  // Of a frame, those input rows that a row of outputs waits for, and those that it leaves no further use
  // for.
  int rows_needed(int output_row) const;
  int rows_freed(int output_row) const;
  int ring_rows() const;
  int pixel_bits() const { return stage.input.channels * stage.input_bits; }

  // From a pixel's last products to its being written.
  int closing_cycles() const;
  // The lanes', for a pixel. Booth lanes are taken at their slowest until they have weights.
  std::int64_t pixel_cycles() const;
  // The least from one frame to the next.
  std::int64_t frame_cycles() const;

  int thresholds() const { return stage.ending == Ending::kThresholds ? (1 << stage.output_bits) - 1 : 0; }
  int threshold_bytes() const { return static_cast<int>(ceil_div(stage.sum_bits, 8)); }
  int ending_bytes() const { return stage.ending == Ending::kScaled ? 8 : thresholds() * threshold_bytes(); }
  int setting_bytes() const {
    return kFirstStageSettings + (recurs() ? 4 * kTanhSegments : stage.tap_scales);
  }

  // Its parameters are rows of weights, rows of endings and settings, each in whole beats.
  std::int64_t weight_row_bytes() const { return ceil_div(std::int64_t{lanes()} * design.weight_bits(), 8); }
  std::int64_t weight_pitch() const;
  std::int64_t ending_pitch() const;
  std::int64_t first_ending_byte() const;
  std::int64_t first_setting_byte() const;
  std::int64_t parameter_bytes() const;
};

// Of the frames and the results in memory. Refuses a stream that has not been folded.
struct StreamEnds {
  explicit StreamEnds(const Design& design);

  std::int64_t pixel_bytes, row_bytes, frame_bytes;
  int tile_rows;
  int item_bytes;  // a group's results
  std::int64_t frame_items, result_bytes;
};

// The stage with the most steps in a frame. Its cycles are the stream's busy ones.
int busiest_stage(const Design& design);

// Cycles from a vector unit's last vector to its sum: the lanes, the adder tree and the accumulator.
int sacc_latency(const Design::Lane& lane, int lanes);

}  // namespace hydrate
