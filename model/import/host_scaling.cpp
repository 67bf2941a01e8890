#include "model/import/host_scaling.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/network/graph.hpp"

namespace hydrate {

void move_scaling_to_host(FloatNetwork& network) {
  Network& outline = network.outline;
  const Layer& first = outline.layers.front();
  const Shape& frame = outline.frame.shape;
  const bool only_scales = first.kind == LayerKind::kConvolution && first.window == Window{} &&
                           !first.residual && first.groups == frame.channels &&
                           first.output.shape.channels == frame.channels &&
                           outline.geometry(first).input.channels == frame.channels;
  if (outline.takes_pictures || !only_scales || last_uses(outline)[0] > 0) return;
  Affine& affine = network.layers.front();
  for (int channel = 0; channel < frame.channels; ++channel) {
    outline.input_scaling.push_back(
        {std::exchange(affine.weights[channel][0], 1), std::exchange(affine.bias[channel], 0)});
  }
  outline.notes.push_back(fmt::format(
      "The host scales each channel of the input as layer {} would, before it rounds them to bytes.",
      first.name));
}

}  // namespace hydrate
