#pragma once

#include <span>

#include "model/base/progress.hpp"
#include "model/import/float_network.hpp"

namespace hydrate {

using PerChannel = std::vector<std::vector<float>>;  // [tensor][channel]

// The largest size of each channel's values.
PerChannel measure_peaks(const FloatNetwork& network, std::span<const Sample> samples,
                         const Progress& progress);

// Makes a convolution take and give channels that are amplified by these.
void apply_gains(const Geometry& geometry, const Floats& input_gains, const Floats& output_gains,
                 Affine& affine);

// A tensor's channels share one range, in which a quiet channel has few steps. This amplifies quiet channels
// and weakens the weights that read them to match. The outputs stay as they were, and so does `kept`.
void equalise_channels(FloatNetwork& network, std::span<const Sample> samples, TensorId kept,
                       const Progress& progress);

}  // namespace hydrate
