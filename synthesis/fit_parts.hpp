// Fits the cost model to synthesis.
#pragma once

#include <string>
#include <vector>

#include "synthesis/measure.hpp"

namespace hydrate {

// Each module gets its own coefficients, from its distinct parts.
CostModel fit_cost_model(const std::vector<Synthesis>& designs, bool is_fpga);

// One of the lists of configs/fitting.toml.
std::vector<Design> fitting_designs(const std::string& list);

}  // namespace hydrate
