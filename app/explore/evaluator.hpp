// Turns a point of a sweep into its figures, and the constraints that it breaks.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "app/accuracy_meter.hpp"
#include "app/explore/sweep.hpp"
#include "model/compiler/folding.hpp"
#include "model/network/network.hpp"
#include "model/power/fitting.hpp"

namespace hydrate {

// What a breach is called where there is no design, and where the simulator has failed.
constexpr const char* kRefused = "cannot be built or run";
constexpr const char* kInternalError = "internal error";

struct PointRecord {
  PointIndex point = 0;
  bool simulated = false;
  bool fits = false;
  Figures figures;
  std::vector<Shortage> breaches;

  bool feasible() const { return breaches.empty(); }
  bool refused() const {
    return !feasible() && (breaches[0].what == kRefused || breaches[0].what == kInternalError);
  }
  std::string reason() const;
  // 0 if it is feasible. Otherwise the less, the nearer; a point that got further is nearer than any that did
  // not.
  double violation() const;
};

// How far a figure is from its bound, as a ratio's logarithm.
double distance_of(const Shortage& breach);

// The objectives' values, of which less is better in each.
std::vector<double> costs_of(const std::vector<Objective>& objectives, const Figures& figures);

// As the sweep states it, so that its clock_mhz may be 0.
Design design_at(const Sweep& sweep, PointIndex point);

// May be used from many threads.
class Evaluator {
 public:
  // Refuses a network that cannot be read.
  explicit Evaluator(const Sweep& sweep, const Progress& progress = no_progress);

  // The record of a point that is ruled out without a simulation.
  std::optional<PointRecord> screen(PointIndex point) const;
  PointRecord evaluate(PointIndex point) const;

  const std::map<std::string, Technology>& technologies() const { return technologies_; }
  // By network; none without test data.
  const std::map<std::string, AccuracyMeter>& meters() const { return meters_; }

 private:
  PointRecord examine(PointIndex point, bool may_simulate) const;
  void fill(PointRecord& record, bool may_simulate) const;
  const Network& network(const std::string& file, int hd_dimensions) const;
  const Network& stream_network(const std::string& file, const Design& design) const;

  const Sweep& sweep_;
  std::map<std::string, Technology> technologies_;
  std::map<std::string, AccuracyMeter> meters_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::string, int>, Network> networks_;
  mutable std::map<std::tuple<std::string, LaneType, Precision>, Network> stream_networks_;
};

}  // namespace hydrate
