// Noise and bit flips, for the studies.
#pragma once

#include <cstdint>
#include <random>
#include <span>

#include "model/base/numbers.hpp"

namespace hydrate {

using Dice = std::mt19937_64;

// Gaussian, with a standard deviation in steps. A byte saturates.
void add_noise(ByteSpan bytes, double deviation, Dice& dice);

// Each bit with this probability.
void flip_bits(ByteSpan bytes, double rate, Dice& dice);

// Likewise each of a weight's four bits.
void flip_weight_bits(std::span<std::int8_t> weights, double rate, Dice& dice);

}  // namespace hydrate
