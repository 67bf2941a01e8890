// The figures that the JSON of `run` and of `report` have in common.
#pragma once

#include <string>

#include "app/json.hpp"
#include "app/summary.hpp"

namespace hydrate {

Json summary_json(const Summary& summary);
Json work_json(const Work& work, const Design& design);

// Adds NAME_UNIT and NAME_range_UNIT.
void add_ranged(Json& json, const std::string& name, const std::string& unit, const Ranged& figure);

}  // namespace hydrate
