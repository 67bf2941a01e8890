// Values for networks that have none. All are the same on every host, for one seed.
#pragma once

#include <cstdint>
#include <span>

#include "model/network/network.hpp"

namespace hydrate {

// Gives an outline random weights, constants and ranges, and SiLU in its tables, scaled on generated inputs
// so that no layer saturates or dies. `pruned` leaves a convolution at most two weights in each four adjacent
// input channels, if its groups' channels are a multiple of four.
void seed_network(Network& outline, std::uint32_t seed = 1, bool pruned = false);

// Gives the LSTM, if there is one, and the classifier seeded values, scaled on these samples of the features.
void seed_head(Network& network, std::span<const Bytes> features, std::uint32_t seed = 1);

// Tensor 0 for input `index` of a network that takes rows of numbers.
Bytes seeded_input(const Network& network, std::int64_t index);

}  // namespace hydrate
