#pragma once

#include <optional>
#include <vector>

#include "model/compiler/tiling.hpp"
#include "model/design/design.hpp"
#include "model/network/network.hpp"

namespace hydrate {

constexpr int kActivationBuffers = 3;

struct LayerPlan {
  Tiling tiling;
  int input_buffer = 0;  // for the inputs that come from DRAM, one after the other
  int residual_buffer = 0;
  int output_buffer = 0;
};

struct Placement {
  std::vector<bool> on_chip;                // per tensor; the others pass through DRAM
  std::vector<std::optional<int>> buffers;  // per tensor
  std::vector<LayerPlan> layers;
  Cycle cycles = 0;
};

inline bool runs_on_nnpe(const Layer& layer) { return layer.kind <= LayerKind::kConcat; }

// Of all choices of tensors to keep on chip and of tilings, the one with the fewest cycles (tiling.hpp). The
// frame, the outputs, constants and an LSTM's tensors are always in DRAM. Every layer must have a tiling
// that fits.
Placement place_tensors(const Network& network, const Design& design);

}  // namespace hydrate
