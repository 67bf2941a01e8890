// Random streams, and the networks that they are shaped for.
#pragma once

#include "testbench/random/corners.hpp"

namespace hydrate {

// So many seeds from this one on are streams.
constexpr std::uint32_t kStreamSeeds = 1'000'000'000;
constexpr bool is_stream_seed(std::uint32_t seed) { return seed / kStreamSeeds == 1; }

// Makes the design a stream. Its stages, like all hardware, follow from seed / kSeedsPerHardware.
Outline random_stream(Design design, std::uint32_t seed);

// Gives the case its weights, and so many frames of input.
void draw_stream_values(RandomCase& drawn, int frames);

Corners stream_corners(const RandomCase& drawn);

}  // namespace hydrate
