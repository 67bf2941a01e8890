#include "app/explore/harvest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "app/explore/floors.hpp"
#include "app/table.hpp"

namespace hydrate {
namespace {

struct Contender {
  std::vector<double> costs;
  PointIndex index = 0;
  std::int64_t number = 0;
};

void compete(std::vector<Contender>& front, Contender entrant) {
  const auto no_worse = [](const Contender& one, const Contender& other) {
    return std::ranges::equal(one.costs, other.costs, std::less_equal{});
  };
  if (std::ranges::any_of(front, [&](const Contender& held) { return no_worse(held, entrant); })) return;
  std::erase_if(front, [&](const Contender& held) { return no_worse(entrant, held); });
  front.push_back(std::move(entrant));
}

// Refusals are of one kind where only their numbers differ.
std::string kind_of(const Shortage& breach) {
  if (breach.what != kRefused) return breach.what;
  std::string words = breach.reason;
  std::erase_if(words, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return words;
}

class Harvester {
 public:
  explicit Harvester(const Sweep& sweep) : sweep_(sweep), fronts_(sweep.fronts()) {
    result_.overview = {.sweep = sweep.name,
                        .version = HYDRATE_VERSION,
                        .searched = sweep.is_searched(),
                        .space = sweep.space(),
                        .objectives = sweep.objectives,
                        .limits = sweep.limits};
  }

  void add(const PointRecord& record) {
    SweepOverview& overview = result_.overview;
    const std::int64_t number = ++overview.points;
    overview.simulated += record.simulated ? 1 : 0;
    overview.feasible += record.feasible() ? 1 : 0;
    const std::int64_t front = sweep_.front_of(record.point);
    if (record.feasible())
      compete(fronts_[front], {costs_of(sweep_.objectives, record.figures), record.point, number});
    for (const Shortage& breach : record.breaches) {
      ++reasons_.try_emplace(kind_of(breach), CommonReason{breach.what, 0, breach.reason})
            .first->second.points;
      result_.internal_errors += breach.what == kInternalError ? 1 : 0;
    }
    const SweepPoint names = sweep_.describe(record.point);
    std::string scope = names.front;
    if (scope.find(names.technology) == std::string::npos)
      scope += (scope.empty() ? "" : ", ") + names.technology;
    floors_[{front, scope}].add(record, number);
  }

  Harvest finish(Journal& journal) {
    for (std::vector<Contender>& front : fronts_) {
      std::ranges::sort(front, {}, &Contender::costs);
      for (const auto& [costs, index, number] : front) {
        SweepPoint point = point_from(sweep_, journal.read(index), number);
        point.pareto = true;
        point.design_file = fmt::format("pareto/point-{}.toml", number);
        result_.pareto.push_back({index, std::move(point)});
      }
    }
    for (const auto& [kind, reason] : reasons_) result_.reasons.push_back(reason);
    std::ranges::stable_sort(result_.reasons, std::greater{}, &CommonReason::points);
    add_notes();
    return std::move(result_);
  }

 private:
  void add_notes() {
    SweepOverview& overview = result_.overview;
    for (const auto& [scope, finder] : floors_) {
      if (finder.has_feasible()) continue;
      overview.notes.push_back(fmt::format("No point {}meets the constraints on {}. {}",
                                           overview.searched ? "that the search visited " : "", scope.second,
                                           finder.explain(sweep_)));
    }
    if (overview.searched && overview.simulated < sweep_.budget) {
      overview.notes.push_back(fmt::format(
          "The search used {} of its {} simulations, and then found no more points that need one.",
          grouped(overview.simulated), grouped(sweep_.budget)));
    }
  }

  const Sweep& sweep_;
  Harvest result_;
  std::vector<std::vector<Contender>> fronts_;
  std::map<std::string, CommonReason> reasons_;
  std::map<std::pair<std::int64_t, std::string>, FloorFinder> floors_;
};

}  // namespace

SweepPoint point_from(const Sweep& sweep, const PointRecord& record, std::int64_t number) {
  SweepPoint point = sweep.describe(record.point);
  point.number = number;
  point.simulated = record.simulated;
  point.fits = record.fits;
  point.feasible = record.feasible();
  point.reason = record.reason();
  point.figures = record.figures;
  return point;
}

Harvest harvest(const Sweep& sweep, Journal& journal) {
  Harvester harvester(sweep);
  journal.for_each_visited([&](const PointRecord& record) { harvester.add(record); });
  return harvester.finish(journal);
}

}  // namespace hydrate
