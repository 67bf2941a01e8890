#pragma once

#include <vector>

#include "model/design/design.hpp"
#include "model/network/network.hpp"

namespace hydrate {

constexpr int kActivationBuffers = 3;

struct LayerPlan {
  int band_rows = 0;
  int input_buffer = 0;
  int residual_buffer = 0;
  int output_buffer = 0;
};

struct Placement {
  std::vector<bool> on_chip;  // per tensor; the others pass through DRAM
  std::vector<LayerPlan> layers;
  Cycle transfer_cycles = 0;
};

// Of all choices of tensors to keep on chip and of bands, the one with the fewest transfer cycles
// (bands.hpp). A larger buffer only adds choices. The frame and the features are always in DRAM. Every layer
// must have a band that fits.
Placement place_tensors(const Network& network, const Design& design);

}  // namespace hydrate
