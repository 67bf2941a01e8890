#include "model/power/power.hpp"

#include <algorithm>

namespace hydrate {
namespace {

// Buffers hide from a short run that its camera is too fast, so the design's own period is a floor.
double cycles_per_frame(const Measurement& run) {
  const double sent_per_frame = static_cast<double>(run.frames + run.dropped_frames) / run.frames;
  return std::max<double>(run.frame_period * sent_per_frame, run.shortest_period) / run.period_frames;
}

void merge(std::vector<Term>& terms, Term&& term) {
  const auto same = std::ranges::find_if(terms, [&](const Term& other) {
    return other.engine == term.engine && other.drain == term.drain && other.each == term.each &&
           other.keys == term.keys && other.what == term.what;
  });
  if (same == terms.end()) return terms.push_back(std::move(term));
  same->count += term.count;
}

}  // namespace

double watts_of(const std::vector<Term>& terms, Drains drains, double over_ms) {
  double watts = 0;
  for (const Term& term : terms) watts += drains.has(term.drain) ? term.watts(over_ms) : 0;
  return watts;
}

Power mean_power(const Design& design, const EnergyModel& model, const Measurement& measurement) {
  const double cycles = cycles_per_frame(measurement);
  Power power{.frame_ms = design.milliseconds(cycles), .terms = model.idling(cycles)};
  for (const TaskActivity& task : measurement.tasks) {
    double& task_mj = power.task_mj.emplace_back();
    for (Term& term : model.working(task.engine, task.activity, task.operands, task.real_weights)) {
      term.count /= static_cast<double>(measurement.frames);
      task_mj += term.millijoules();
      merge(power.terms, std::move(term));
    }
  }
  std::ranges::stable_sort(power.terms, {}, [](const Term& term) {
    return std::pair{term.drain, term.engine};
  });
  return power;
}

}  // namespace hydrate
