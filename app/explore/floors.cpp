#include "app/explore/floors.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/table.hpp"

namespace hydrate {

void FloorFinder::add(const PointRecord& record, std::int64_t number) {
  has_feasible_ |= record.feasible();
  if (has_feasible_) return;
  const auto stage = [](const PointRecord& of) { return std::floor(of.violation()); };
  if (nearest_ && stage(record) > stage(*nearest_)) return;
  if (nearest_ && stage(record) < stage(*nearest_)) *this = {};
  if (!nearest_ || record.violation() < nearest_->violation()) {
    nearest_ = record;
    nearest_number_ = number;
  }

  ++peers_;
  for (const Shortage& breach : record.breaches) {
    Obstacle& obstacle = obstacles_[breach.what];
    if (obstacle.points++ > 0 && distance_of(breach) >= distance_of(obstacle.least)) continue;
    obstacle.least = breach;
    obstacle.number = number;
  }
  if (record.simulated &&
      (least_idle_.empty() || record.figures.at("idle_power_w") < least_idle_.at("idle_power_w")))
    least_idle_ = record.figures;
}

std::string FloorFinder::floors() const {
  std::string text;
  for (const auto& [what, obstacle] : obstacles_) {
    if (obstacle.points < peers_) continue;
    const auto& [name, needed, allowed, reason] = obstacle.least;
    text +=
        fmt::format(" The floor is '{}': the best is {}, at point {}", what, figure(needed), obstacle.number);
    if (allowed > 0) {
      text += fmt::format(", {}% {} {:g}", figure(100 * std::abs(needed / allowed - 1)),
                          needed > allowed ? "over" : "under", allowed);
    }
    text += '.';
  }
  return text.empty() ? " No one constraint is the floor: they rule out every point only together." : text;
}

std::string FloorFinder::standing_power(const FigureLimit& limit) const {
  const bool with_processor = limit.figure == "system_power_w";
  if (!with_processor && limit.figure != "accelerator_power_w" && limit.figure != "idle_power_w") return "";
  if (least_idle_.empty() || !limit.most || !nearest_ || nearest_->figures.at(limit.figure) <= *limit.most)
    return "";
  const double idle = least_idle_.at("idle_power_w");
  const double processor = with_processor ? least_idle_.at("power_w.processor") : 0;
  const std::string parts =
      fmt::format("The technology's idle power is at least {} W", figure(idle)) +
      (with_processor ? fmt::format(" and its processor takes {} W", figure(processor)) : "");
  if (idle + processor > *limit.most)
    return fmt::format(" {}: that alone is over the {} W, before any work is done.", parts, *limit.most);
  return fmt::format(" {}, which leaves {} of the {} W for the work.", parts,
                     figure(*limit.most - idle - processor), *limit.most);
}

std::string FloorFinder::explain(const Sweep& sweep) const {
  if (!nearest_) return "";
  if (nearest_->refused())
    return fmt::format("None can be built and run. Point {}: {}", nearest_number_, nearest_->reason());
  std::string text = nearest_->simulated ? fmt::format("{} got as far as a simulation.", grouped(peers_))
                                         : "None got as far as a simulation.";
  text += floors();
  for (const FigureLimit& limit : sweep.limits) text += standing_power(limit);
  return text + fmt::format(" The nearest is point {}. {}", nearest_number_, nearest_->reason());
}

}  // namespace hydrate
