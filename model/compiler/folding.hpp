// Shapes a stream for a network: a stage for each layer, and the lanes of each.
#pragma once

#include "model/design/design.hpp"
#include "model/network/low_bits.hpp"

namespace hydrate {

// Fills Design::Stream::stages, if that is empty; any other design is as it was. An outline will do, except
// for Booth lanes. Refuses a network that is no chain of convolutions and max pools, values that the lanes
// cannot hold, and a rate that no folding reaches.
Design folded(Design design, const Network& network);

// Refuses by the network's sizes alone.
void require_foldable(Design design, const Network& network);

// That a stream's weights and activations are seeded or trained for.
Precision precision_of(const Design& design);

inline bool timing_needs_weights(const Design& design) { return design.lane.type == LaneType::kBooth; }

}  // namespace hydrate
