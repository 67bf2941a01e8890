// The cost model beside synthesis.
#pragma once

#include <string>
#include <vector>

#include "synthesis/measure.hpp"

namespace hydrate {

// Of a stream's logic, for a batch.
struct FittedEnergy {
  double gates_pj = 0, model_pj = 0;
};

// There is a synthesis for each design.
std::string fit_output(const std::vector<Design>& designs, const std::vector<Synthesis>& syntheses,
                       const CostModel& model, bool as_json, const std::vector<FittedEnergy>& energies = {});

}  // namespace hydrate
