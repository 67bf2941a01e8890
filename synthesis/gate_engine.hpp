// One engine's netlist, and the energy that it takes for a job.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "synthesis/energy_prices.hpp"
#include "synthesis/flow.hpp"
#include "synthesis/gate_rig.hpp"

namespace hydrate {

// The place of the vector units and all the parts in them. Any other part's place is its module. In a stream,
// a stage's places begin with its path: "stage[2].thresholds".
constexpr const char* kLanesPlace = "vector_units";

struct GateEnergy {
  Activity counters;
  std::map<std::string, double> places_pj;  // without the clock and the RAMs
  double flip_flop_pj = 0;                  // for clocking one once; 0 on an FPGA

  double total_pj() const;
};

class GateEngine {
 public:
  // The technology prices an FPGA's toggles. It and the flow must outlive this.
  GateEngine(const Design& design, int engine, const Flow& flow, const Technology& technology,
             const Progress& progress = no_progress);

  const FlatNetlist& netlist() const { return netlist_; }

  GateRun run(const GateJob& job);
  GateEnergy energy(const GateRun& run);
  // Both, or what the cache folder has kept of them.
  GateEnergy measure(const GateJob& job);

 private:
  const Flow& flow_;
  const Technology& technology_;
  std::shared_ptr<const PartNetlist> top_;
  FlatNetlist netlist_;
  std::optional<GateSimulator> unused_gates_;
  std::optional<TogglePrices> prices_;
};

}  // namespace hydrate
