// The layers whose weights stay in the NNPE, one behind the other, and the descriptors that load them.
#pragma once

#include <optional>
#include <vector>

#include "model/compiler/builder.hpp"
#include "model/compiler/placement.hpp"

namespace hydrate {

struct ResidentLayer {
  std::int64_t row = 0;  // of its first weights, and its first scales
  std::int64_t group = 0;
  Address first_weight = 0;  // in memory
};

// Per layer. Those with the fewest pixels come first, as they use each weight least and so wait for it most.
// Only a layer whose weights are one block can stay.
std::vector<std::optional<ResidentLayer>> keep_weights_on_chip(Builder& builder, const Placement& placement);

}  // namespace hydrate
