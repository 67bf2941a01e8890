#pragma once

#include "model/compiler/builder.hpp"
#include "model/compiler/tiling.hpp"

namespace hydrate {

// The weights of a convolution that one descriptor reads.
struct WeightBlock {
  Interval outputs;
  LoopBox piece{};
  int pass = 0;
  bool has_bias = true;  // the first in a chain

  ParameterLayout layout(const WindowNest& nest, const Tiling& tiling) const {
    return nest.rows(box_size(piece), tiling.most_packed).layout(outputs.count);
  }
  Bytes pack(const Builder& builder, const Layer& layer, const WindowNest& nest,
             const ParameterLayout& layout, const Tiles& tiles) const;
  auto operator<=>(const WeightBlock&) const = default;
};

}  // namespace hydrate
