// Values for networks that have none. All are the same on every host, for one seed.
#pragma once

#include <cstdint>
#include <span>

#include "model/network/network.hpp"

namespace hydrate {

// Gives an outline random weights, scaled on generated frames so that no layer saturates or dies,
// then calls seed_head.
void seed_network(Network& outline, std::uint32_t seed = 1);

// Gives the LSTM and the classifier seeded values, scaled on these samples of the CNN's features.
void seed_head(Network& network, std::span<const Bytes> features, std::uint32_t seed = 1);

}  // namespace hydrate
