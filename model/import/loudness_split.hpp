#pragma once

#include <span>

#include "model/base/progress.hpp"
#include "model/import/float_network.hpp"

namespace hydrate {

// The channels behind a table share its range, and no gain can pass through it. Where that drowns the quiet
// ones, a convolution becomes one for each class of loudness, with a table that amplifies it, and their
// channels are joined again. The float network's outputs stay as they are, and a note names the layers.
void split_by_loudness(FloatNetwork& network, std::span<const Sample> samples,
                       const Progress& progress = no_progress);

}  // namespace hydrate
