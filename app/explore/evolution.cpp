#include "app/explore/evolution.hpp"

#include <algorithm>
#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/bfe.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>
#include <random>

namespace hydrate {
namespace {

constexpr double kCrossoverRate = 0.9;
constexpr double kCrossoverIndex = 10;
constexpr double kMutationIndex = 2;  // low, since an axis has few values and a step must reach the next
constexpr double kMutatedAxes = 2;    // of a child, on average
constexpr int kMostBarrenGenerations = 30;

// An axis of n values is the interval from 0 to n. pagmo's integers would be mutated to any other value
// alike, and a neighbouring size is the better guess.
struct Grid {
  const EvolutionPlan* plan = nullptr;
  const std::function<Generation(const std::vector<Genome>&)>* judge = nullptr;
  Generation* latest = nullptr;

  std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
    return {pagmo::vector_double(plan->sizes.size()), {plan->sizes.begin(), plan->sizes.end()}};
  }

  // With one objective twice, NSGA-II's ranks are that objective's order.
  pagmo::vector_double::size_type get_nobj() const { return std::max(2, plan->objectives); }

  pagmo::vector_double fitness(const pagmo::vector_double& position) const { return batch_fitness(position); }

  pagmo::vector_double batch_fitness(const pagmo::vector_double& positions) const {
    const std::size_t axes = plan->sizes.size();
    std::vector<Genome> genomes(positions.size() / axes);
    for (std::size_t i = 0; i < positions.size(); ++i)
      genomes[i / axes].push_back(std::min(static_cast<int>(positions[i]), plan->sizes[i % axes] - 1));
    *latest = (*judge)(genomes);
    pagmo::vector_double flat;
    for (std::vector<double> costs : latest->costs) {
      costs.resize(get_nobj(), double{costs.front()});
      flat.insert(flat.end(), costs.begin(), costs.end());
    }
    return flat;
  }
};

}  // namespace

void evolve(const EvolutionPlan& plan, const std::function<Generation(const std::vector<Genome>&)>& judge) {
  Generation latest;
  std::mt19937 seeds(plan.seed);
  const pagmo::bfe in_batches;
  pagmo::population population(pagmo::problem(Grid{&plan, &judge, &latest}), in_batches, plan.population,
                               seeds());

  const double least_rate = std::min(0.5, kMutatedAxes / static_cast<double>(plan.sizes.size()));
  double rate = least_rate;
  for (int barren = 0; !latest.is_last && barren < kMostBarrenGenerations;) {
    pagmo::nsga2 step(1, kCrossoverRate, kCrossoverIndex, rate, kMutationIndex, seeds());
    step.set_bfe(in_batches);
    population = step.evolve(population);
    barren = latest.new_points == 0 ? barren + 1 : 0;
    // A population that has settled breeds points that were seen before, and then has to range further.
    rate = std::clamp(2 * latest.new_points < plan.population ? rate * 1.25 : rate / 1.25, least_rate, 1.0);
  }
}

}  // namespace hydrate
