// Says what stands in the way where no point meets the constraints.
#pragma once

#include <map>
#include <string>

#include "app/explore/evaluator.hpp"

namespace hydrate {

// Of the points of one technology and one front.
class FloorFinder {
 public:
  void add(const PointRecord& record, std::int64_t number);
  bool has_feasible() const { return has_feasible_; }

  // Sentences on the constraints that every point breaks, on the nearest point, and on power that no design
  // saves.
  std::string explain(const Sweep& sweep) const;

 private:
  struct Obstacle {
    std::int64_t points = 0;
    Shortage least;  // the mildest breach
    std::int64_t number = 0;
  };

  std::string floors() const;
  std::string standing_power(const FigureLimit& limit) const;

  bool has_feasible_ = false;
  std::optional<PointRecord> nearest_;
  std::int64_t nearest_number_ = 0;
  // These count only points that got as far as the nearest: simulated, or else sized.
  std::int64_t peers_ = 0;
  std::map<std::string, Obstacle> obstacles_;
  Figures least_idle_;
};

}  // namespace hydrate
