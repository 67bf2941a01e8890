#pragma once

#include <span>

#include "model/import/quantiser.hpp"

namespace hydrate {

struct WeightMemory {
  std::int64_t weights = 0;
  std::int64_t pruned_weights = 0;  // in pruned layers
  std::int64_t bytes = 0;           // at four bits, or three where pruned, and with each output's scale
  std::int64_t float_bytes = 0;     // with each output's bias
};

// Of some layers, by their reports.
WeightMemory weight_memory(std::span<const Layer> layers, std::span<const LayerReport> reports);

}  // namespace hydrate
