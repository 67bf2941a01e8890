// What a pass over a sweep's points gathers: the counts, the fronts, and why the rest are infeasible.
#pragma once

#include "app/explore/journal.hpp"

namespace hydrate {

struct ParetoPoint {
  PointIndex index = 0;
  SweepPoint point;
};

struct CommonReason {
  std::string constraint;
  std::int64_t points = 0;
  std::string example;
};

struct Harvest {
  SweepOverview overview;
  std::vector<ParetoPoint> pareto;    // by front, and then by the objectives in turn
  std::vector<CommonReason> reasons;  // the commonest first
  std::int64_t internal_errors = 0;
};

// Of points with equal objectives, only the first is on the front.
Harvest harvest(const Sweep& sweep, Journal& journal);

// `number` counts the visited points from 1.
SweepPoint point_from(const Sweep& sweep, const PointRecord& record, std::int64_t number);

}  // namespace hydrate
