#include "app/explore/exploration.hpp"

#include <algorithm>
#include <numeric>

#include "app/explore/evolution.hpp"
#include "app/explore/figures.hpp"

namespace hydrate {
namespace {

// Points that need no simulation cost no budget, so their number has a limit of its own.
constexpr std::int64_t kPointsPerSimulation = 20;
constexpr std::int64_t kLeastPoints = 5000;

// Above any objective on the ratio scale, so that a feasible point beats all others, and those rank by
// violation.
constexpr double kInfeasibleCost = 1e3;
// Above that. A point counts only once, or copies of the best would crowd out the rest.
constexpr double kRepeatCost = 1e4;

void visit(const std::vector<PointIndex>& points, Journal& journal, const PointRunner& run) {
  std::vector<PointIndex> missing = points;
  std::erase_if(missing, [&](PointIndex point) { return journal.has(point); });
  if (!missing.empty()) run(missing);
  for (const PointIndex point : points) journal.mark_visited(point);
}

// Of one front.
class FrontSearch {
 public:
  FrontSearch(const Sweep& sweep, Journal& journal, const PointRunner& run, std::int64_t front)
      : sweep_(sweep),
        journal_(journal),
        run_(run),
        choices_(sweep.axes.size()),
        simulations_left_((sweep.budget + front) / sweep.fronts()),
        points_left_(std::max(kLeastPoints, kPointsPerSimulation * simulations_left_)) {
    for (auto axis = std::ssize(sweep.axes) - 1; axis >= 0; --axis) {
      const auto size = static_cast<int>(sweep.axes[axis].choices.size());
      if (sweep.axes[axis].splits_fronts) {
        choices_[axis] = static_cast<int>(front % size);
        front /= size;
      } else if (size > 1) {
        free_axes_.push_back(axis);
        sizes_.push_back(size);
      }
    }
  }

  void run() {
    evolve({sizes_, static_cast<int>(sweep_.objectives.size()), sweep_.population,
            static_cast<unsigned>(sweep_.seed)},
           [this](const std::vector<Genome>& genomes) { return judge(genomes); });
  }

 private:
  PointIndex point_of(const Genome& genome) {
    for (std::size_t gene = 0; gene < genome.size(); ++gene) choices_[free_axes_[gene]] = genome[gene];
    return sweep_.point_of(choices_);
  }

  std::vector<double> costs(const PointRecord& record) const {
    std::vector<double> values(sweep_.objectives.size(), kInfeasibleCost + record.violation());
    if (record.feasible())
      std::ranges::transform(costs_of(sweep_.objectives, record.figures), values.begin(), on_ratio_scale);
    return values;
  }

  Generation judge(const std::vector<Genome>& genomes) {
    std::vector<PointIndex> fresh;
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < genomes.size(); ++place) {
      const PointIndex point = point_of(genomes[place]);
      if (journal_.was_visited(point) || std::ranges::find(fresh, point) != fresh.end()) continue;
      fresh.push_back(point);
      places.push_back(place);
    }

    Generation generation{{genomes.size(), std::vector(sweep_.objectives.size(), kRepeatCost)}};
    int& taken = generation.new_points;
    // No slice can pass the budget, so the search ends on the same point however the work is shared out.
    while (taken < std::ssize(fresh) && simulations_left_ > 0) {
      const auto first = fresh.begin() + taken;
      const std::vector slice(first, first + std::min(simulations_left_, fresh.end() - first));
      visit(slice, journal_, run_);
      for (const PointIndex point : slice) {
        const PointRecord record = journal_.read(point);
        simulations_left_ -= record.simulated ? 1 : 0;
        generation.costs[places[taken++]] = costs(record);
      }
    }
    points_left_ -= taken;
    generation.is_last = simulations_left_ == 0 || points_left_ <= 0;
    return generation;
  }

  const Sweep& sweep_;
  Journal& journal_;
  const PointRunner& run_;
  std::vector<int> choices_;
  std::vector<std::size_t> free_axes_;
  std::vector<int> sizes_;
  std::int64_t simulations_left_;
  std::int64_t points_left_;
};

}  // namespace

void explore(const Sweep& sweep, Journal& journal, const PointRunner& run) {
  if (!sweep.is_searched()) {
    std::vector<PointIndex> all(sweep.space());
    std::iota(all.begin(), all.end(), 0);
    return visit(all, journal, run);
  }
  for (std::int64_t front = 0; front < sweep.fronts(); ++front) FrontSearch(sweep, journal, run, front).run();
}

}  // namespace hydrate
