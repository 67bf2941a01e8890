#pragma once

#include <cstdint>
#include <vector>

#include "model/network/network.hpp"

namespace hydrate {

constexpr int kActivationBuffers = 3;

struct LayerBuffers {
  int input = 0;
  int residual = 0;
  int output = 0;
};

struct Placement {
  std::vector<bool> on_chip;          // per tensor; the others pass through DRAM
  std::vector<LayerBuffers> buffers;  // per layer
};

// Keeps a tensor on chip if it fits a buffer and no layer in its lifetime needs that buffer.
// The frame and the features are always in DRAM.
Placement place_tensors(const Network& network, std::int64_t buffer_elements);

}  // namespace hydrate
