// NSGA-II over a grid, by pagmo.
#pragma once

#include <functional>
#include <vector>

namespace hydrate {

using Genome = std::vector<int>;  // a choice on each axis

struct Generation {
  std::vector<std::vector<double>> costs;  // of each genome, for each objective
  int new_points = 0;
  bool is_last = false;
};

struct EvolutionPlan {
  std::vector<int> sizes;  // of the axes
  int objectives = 0;
  int population = 0;
  unsigned seed = 0;
};

// Offers generations until `judge` calls one the last, or many in a row bring no new point.
// The same plan and costs give the same generations.
void evolve(const EvolutionPlan& plan, const std::function<Generation(const std::vector<Genome>&)>& judge);

}  // namespace hydrate
