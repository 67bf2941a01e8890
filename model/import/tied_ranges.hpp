// The ranges that must be settled before any layer is quantised.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/import/float_network.hpp"
#include "model/import/ranges.hpp"

namespace hydrate {

// By range owner. They are those of a picture, of an LSTM's output, and of tensors that are concatenated;
// only the last are measured, and widened by `headroom`.
std::vector<std::optional<ByteRange>> tied_ranges(const FloatNetwork& trained,
                                                  std::span<const Sample> samples, float headroom);

// What takes a picture to a frame of this range.
std::array<ColourScale, 3> colour_scales(const InputFormat& input, const ByteRange& frame);

}  // namespace hydrate
