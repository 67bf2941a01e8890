#pragma once

#include <span>
#include <vector>

#include "model/base/progress.hpp"
#include "model/import/float_network.hpp"
#include "model/import/weight_fit.hpp"

namespace hydrate {

struct QuantiseOptions {
  bool prune = false;                // the convolutions whose groups have a multiple of four input channels
  bool refit = true;                 // as in FitOptions
  bool samples_are_real = true;      // otherwise ranges are widened, and no channel is taken to be quiet
  std::optional<TensorId> features;  // by default the last tensor
};

// How a layer came out, on the samples.
struct LayerReport {
  WeightMethod method = WeightMethod::kNone;
  bool pruned = false;
  double error = 0;    // of its output, earlier layers' included: root mean square, over the float values'
  double clipped = 0;  // the share of the float values beyond its output's range
};

struct Quantised {
  Network network;
  std::vector<LayerReport> layers;
  std::vector<Bytes> features;  // of each sample
};

// Quantises layer by layer. Each is fitted to what the layers before it really put out, by the bit-exact
// kernels, so it makes up for their errors. docs/import.md has the method.
Quantised quantise(FloatNetwork trained, std::span<const Sample> samples, const QuantiseOptions& options = {},
                   const Progress& progress = no_progress);

// The most samples that fit the quantiser's memory, which holds a layer's tensors for all of them at once.
int most_samples(const Network& outline);

}  // namespace hydrate
