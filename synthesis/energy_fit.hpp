// Fits the logic's energy per event to runs at gate level.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "synthesis/energy_study.hpp"

namespace hydrate {

// The settings that give a design this type of lane, at a size whose gates simulate in seconds.
std::vector<std::string> fit_settings(const Design& design, LaneType type, bool is_fpga);

// A value for each of logic_coefficients(), from the layers that are for training and from no other.
std::map<std::string, double> fit_logic_energy(const std::vector<LayerEnergy>& layers);
// The same for stream_coefficients().
std::map<std::string, double> fit_stream_energy(const std::vector<LayerEnergy>& stages);

double fitted_energy_spread(const Technology& technology);

}  // namespace hydrate
