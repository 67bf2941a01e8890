#pragma once

#include "model/network/network.hpp"

namespace hydrate {

// Refuses a network that contradicts itself or exceeds limits.hpp, naming the layer. The CNN and the
// head (LSTM and classifier) may each be an outline, but neither may have only some of its values.
void validate(const Network& network);

// The steps of that for an outline that is being built, which must not grow from a faulty part.
void validate_frame(const Network& outline);
void validate_last_layer(const Network& outline);

// Whether neither the CNN nor the head of a valid network is an outline.
bool has_values(const Network& network);

// In the CNN and the LSTM together, from their sizes.
std::int64_t count_weights(const Network& network);
std::int64_t count_constants(const Network& network);

}  // namespace hydrate
