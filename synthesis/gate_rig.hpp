// Runs an engine's netlist on its own, between a control bus and a memory that never keeps it waiting.
#pragma once

#include <string>
#include <vector>

#include "model/compiler/program.hpp"
#include "model/interface/activity.hpp"
#include "model/interface/operands.hpp"
#include "synthesis/flat_netlist.hpp"
#include "synthesis/gate_simulator.hpp"

namespace hydrate {

// A short piece of a layer, as work for one engine.
struct GateJob {
  std::string name;
  int engine = 0;
  Bytes memory;                         // from address 0
  std::vector<Descriptor> descriptors;  // the last is measured, and any before it loads tables
  Bytes pixels;                         // the camera's frame, for `pre`
  Bytes expected;                       // the reference's values for what the last one stores
  std::optional<Operands> operands;
  std::function<bool(ByteView stored)> accepts;  // in place of `expected`
};

struct GateRun {
  Activity counters;  // the netlist's own
  NetActivity nets;
};

// Throws ToolError where the engine hangs, reports a fault, or stores anything but what is expected.
GateRun run_gates(const FlatNetlist& netlist, GateSimulator gates, const GateJob& job);

}  // namespace hydrate
