// The events that logic spends energy on. The power model and the fit of its coefficients share them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/design/design.hpp"
#include "model/interface/activity.hpp"
#include "model/interface/operands.hpp"

namespace hydrate {

struct LogicEvent {
  std::string coefficient;  // its key in a technology file, such as logic.shift.product_flip_pj
  double count = 0;
  bool in_lanes = false;  // spent in the vector units
};

// Without operands, the design's densities stand in for them, and all but `real_weights` of the weights are
// zero.
std::vector<LogicEvent> logic_events(const Design& design, int engine, const Activity& activity,
                                     const std::optional<Operands>& operands, double real_weights = 1);

struct LogicCoefficient {
  std::string key;
  std::string meaning;
};

// Every key that logic_events() may give, for any lane type.
std::vector<LogicCoefficient> logic_coefficients();

// The sums that the NNPE has written to its memory of partial sums and read back: all but each output's last.
double partial_sums(const Design& design, const Activity& activity);

}  // namespace hydrate
