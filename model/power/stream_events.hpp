// The events that a stream's logic spends energy on. Each frame has the same, whatever its values.
#pragma once

#include "model/power/logic_events.hpp"

namespace hydrate {

// All of their keys begin with it.
constexpr std::string_view kStreamEvent = "logic.stream";

// That the counters stand for.
double stream_frames(const Design& design, const Activity& activity);

// Those of one stage, of all that is outside the stages, and of both.
std::vector<LogicEvent> stage_events(const Design& design, const StreamStage& stage, double frames);
std::vector<LogicEvent> shell_events(const Design& design, const Activity& activity);
std::vector<LogicEvent> stream_events(const Design& design, const Activity& activity);
std::vector<LogicCoefficient> stream_coefficients();

}  // namespace hydrate
