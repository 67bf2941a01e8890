// A whole stream at gate level, on a batch of generated frames.
#pragma once

#include "synthesis/energy_study.hpp"

namespace hydrate {

// Each stage's energy and events, and last those of the rest. The design is folded for the network, which has
// its values. Throws ToolError where the netlist's results are not the reference's.
std::vector<LayerEnergy> measure_stream(const Design& design, const Network& network, const Flow& flow,
                                        const Technology& technology);

}  // namespace hydrate
