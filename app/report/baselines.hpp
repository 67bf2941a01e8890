// The designs that a report derives from those that it is given.
#pragma once

#include <vector>

#include "model/design/design.hpp"
#include "model/power/technology.hpp"

namespace hydrate {

// On an FPGA, two int8 units share a DSP block.
Design with_lanes(Design design, LaneType type, bool is_fpga);

// An FPGA's design as an ASIC in ASAP7, or an ASIC's on the ZU19EG, at its highest clock there.
Design on_other_fabric(Design design, bool is_fpga);

// Whether they differ in nothing but their names.
bool same_hardware(Design one, Design other);

// For each narrowing of the NNPE's vectors and of the LSTM's, the design with the most units that fits.
std::vector<Design> largest_fitting_designs(const Design& design, const Technology& technology);

}  // namespace hydrate
