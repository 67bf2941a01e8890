#pragma once

#include <optional>

#include "model/compiler/layer_writer.hpp"
#include "model/compiler/resident_weights.hpp"

namespace hydrate {

// A convolution, a pool or a product.
void write_window_layer(LayerWriter& writer, const std::optional<ResidentLayer>& resident);

// A gather or a concatenation.
void write_moving_layer(LayerWriter& writer);

}  // namespace hydrate
