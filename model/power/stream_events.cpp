#include "model/power/stream_events.hpp"

#include <fmt/format.h>

#include "model/design/stage_sizes.hpp"

namespace hydrate {
namespace {

struct StageEvent {
  const char* name;
  const char* meaning;
  double (*count)(const StageSizes&);  // for each pixel of the output
  bool in_lanes = false;
};

using Of = const StageSizes&;

// Lanes beyond the last operand hardly switch.
double lane_cycles(Of stage) {
  return stage.pools() ? 0
                       : static_cast<double>(stage.pixel_cycles()) * stage.stage.units * stage.operands() /
                             stage.vectors();
}
double unit_steps(Of stage) {
  return stage.pools() ? 0 : static_cast<double>(stage.pixel_steps()) * stage.stage.units;
}
double results(Of stage, Ending ending) {
  return stage.stage.ending == ending ? stage.groups() * stage.stage.units : 0;
}

// Each lane type has its own coefficient for these.
constexpr auto kLaneEvents = std::to_array<StageEvent>({
    {"lane_cycle", "A cycle in which a stream's lane has an operand", lane_cycles, true},
    {"lane_bit", "Each bit of its activation",
     [](Of stage) { return lane_cycles(stage) * stage.stage.input_bits; }, true},
    {"sum_bit", "A bit of a unit's accumulator, in each step",
     [](Of stage) { return unit_steps(stage) * stage.stage.sum_bits; }, true},
});

constexpr auto kSharedEvents = std::to_array<StageEvent>({
    {"tap_scale", "A step's sum that is multiplied by its tap's scale",
     [](Of stage) { return stage.stage.tap_scales > 0 ? unit_steps(stage) : 0; }, true},
    {"threshold", "A comparison with a threshold",
     [](Of stage) { return results(stage, Ending::kThresholds) * stage.thresholds(); }},
    {"output", "A sum through an output stage", [](Of stage) { return results(stage, Ending::kScaled); }},
    {"gate", "A gate of a fixed-point LSTM cell", [](Of stage) { return results(stage, Ending::kCells); }},
    {"step", "A step of a stage's counters", [](Of stage) -> double { return stage.pixel_steps(); }},
    {"pixel_bit", "A bit of the pixel that a step reads",
     [](Of stage) -> double { return stage.pixel_steps() * stage.pixel_bits(); }},
    {"weight_byte", "A byte of weights on its way to the lanes",
     [](Of stage) -> double { return stage.pixel_steps() * stage.weight_row_bytes(); }},
});

std::string key_of(const char* lane_type, const char* name) {
  return fmt::format("{}_{}.{}_pj", kStreamEvent, lane_type, name);
}
std::string key_of(const char* name) { return fmt::format("{}.{}_pj", kStreamEvent, name); }

}  // namespace

double stream_frames(const Design& design, const Activity& activity) {
  return static_cast<double>(activity.data_write_bytes) /
         static_cast<double>(StreamEnds(design).result_bytes);
}

std::vector<LogicEvent> stage_events(const Design& design, const StreamStage& stage, double frames) {
  std::vector<LogicEvent> events;
  const auto add = [&](std::string key, const StageEvent& event) {
    const double count = frames * stage.output.pixels() * event.count({design, stage});
    if (count > 0) events.push_back({std::move(key), count, event.in_lanes});
  };
  for (const StageEvent& event : kLaneEvents) add(key_of(design.lane_name(), event.name), event);
  for (const StageEvent& event : kSharedEvents) add(key_of(event.name), event);
  return events;
}

std::vector<LogicEvent> shell_events(const Design& design, const Activity& activity) {
  return {{key_of("moved_byte"),
           static_cast<double>((activity.read_beats + activity.write_beats) * design.bus_bytes())},
          {key_of("busy_cycle"), static_cast<double>(activity.busy_cycles)}};
}

std::vector<LogicEvent> stream_events(const Design& design, const Activity& activity) {
  std::vector<LogicEvent> events = shell_events(design, activity);
  for (const StreamStage& stage : design.stream.stages)
    std::ranges::move(stage_events(design, stage, stream_frames(design, activity)),
                      std::back_inserter(events));
  return events;
}

std::vector<LogicCoefficient> stream_coefficients() {
  std::vector<LogicCoefficient> coefficients{
      {key_of("moved_byte"), "A byte between a stream's bus port and its buffers"},
      {key_of("busy_cycle"), "A cycle of a stream's counters, while its busiest stage works"}};
  for (const char* lane_type : kLaneTypeNames) {
    for (const StageEvent& event : kLaneEvents)
      coefficients.push_back({key_of(lane_type, event.name), event.meaning});
  }
  for (const StageEvent& event : kSharedEvents) coefficients.push_back({key_of(event.name), event.meaning});
  return coefficients;
}

}  // namespace hydrate
