#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/design/design.hpp"
#include "model/media/picture.hpp"
#include "model/network/network.hpp"

namespace hydrate {

// Noise, with some frames that are flat or only black and white. A longer clip begins as a shorter one.
std::vector<Picture> random_clip(std::uint32_t seed, const Design::Camera& camera, std::int64_t frames);

// Gives an outline weights, scales and hypervectors. Most are scaled on the samples, so that values stay
// alive; in some networks a share is driven to the limits of its format instead.
void draw_values(std::uint32_t seed, Network& outline, std::span<const Picture> samples, bool pruned);

}  // namespace hydrate
