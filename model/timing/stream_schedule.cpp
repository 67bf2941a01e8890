#include "model/timing/stream_schedule.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace hydrate {
namespace {

// From a step: until the source or a pool writes its pixel, and until the operands are at the lanes.
constexpr int kToPixel = 2, kAtLanes = 2;

Cycle take_first(std::deque<Cycle>& cycles) {
  const Cycle first = cycles.front();
  cycles.pop_front();
  return first;
}

}  // namespace

StreamSchedule::Stage::Stage(const StageSizes& of)
    : sizes(of),
      row_cycles(of.pixel_cycles() * of.stage.output.width),
      closing(of.pools() ? 0 : of.closing_cycles()),
      room(of.ring_rows()) {
  const Bytes& steps = of.stage.step_cycles;
  last_step = step_before = static_cast<int>(of.pixel_cycles() / of.pixel_steps());
  if (steps.size() > 1) std::tie(step_before, last_step) = std::pair<int, int>{steps.end()[-2], steps.back()};
}

StreamSchedule::StreamSchedule(const Design& design)
    : waits_for_lanes_(design.lane.type == LaneType::kBooth) {
  for (const StreamStage& stage : design.stream.stages) stages_.emplace_back(StageSizes{design, stage});
}

Cycle StreamSchedule::feed(Cycle available) {
  Stage& first = stages_.front();
  next_feed_ = std::max({next_feed_, available, take_first(first.room)}) + first.sizes.stage.input.width;
  first.arrivals.push_back(next_feed_ + kToPixel);
  for (bool moved = true; std::exchange(moved, false);) {
    for (std::size_t index = 0; index < stages_.size(); ++index) {
      while (take_row(index)) moved = true;
    }
  }
  return next_feed_ - 1;
}

bool StreamSchedule::take_row(std::size_t index) {
  Stage& stage = stages_[index];
  const StageSizes& sizes = stage.sizes;
  const bool is_last_row = stage.row + 1 == sizes.stage.output.height;
  Stage* next =
      index + 1 < stages_.size() && (!sizes.recurs() || is_last_row) ? &stages_[index + 1] : nullptr;
  const int needed = sizes.rows_needed(stage.row);
  if (stage.rows_seen + std::ssize(stage.arrivals) < needed || (next && next->room.empty())) return false;

  Cycle first_step = std::max(stage.next_step, next ? take_first(next->room) : 0);
  for (; stage.rows_seen < needed; ++stage.rows_seen)
    first_step = std::max(first_step, take_first(stage.arrivals));
  stage.lanes_free = std::max(first_step + kAtLanes, stage.lanes_free) + stage.row_cycles;
  Cycle last_step = first_step + stage.row_cycles - 1;
  stage.next_step = last_step + 1;
  if (waits_for_lanes_ && !sizes.pools()) {
    // A step is asked for once the lanes have begun the one before it.
    stage.next_step = stage.lanes_free - stage.last_step + 1;
    last_step = stage.row_cycles == stage.last_step ? first_step : stage.next_step - stage.step_before;
  }
  const Cycle written = sizes.pools() ? last_step + kToPixel : stage.lanes_free + stage.closing;
  if (sizes.recurs()) stage.next_step = written + 1;

  if (next) next->arrivals.push_back(written + 1);
  if (index + 1 == stages_.size()) finished_ = written;
  stage.room.insert(stage.room.end(), sizes.rows_freed(stage.row) - sizes.rows_freed(stage.row - 1),
                    last_step + 1);
  stage.row = is_last_row ? 0 : stage.row + 1;
  if (is_last_row) stage.rows_seen = 0;
  return true;
}

Cycle pipeline_cycles(const Design& design) {
  StreamSchedule schedule(design);
  for (int row = 0; row < design.stream.stages.front().input.height; ++row) schedule.feed(0);
  return schedule.finished() + 1;
}

}  // namespace hydrate
