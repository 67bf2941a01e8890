#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/import/matrix.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

// What a layer's weights are to do. An example is one output pixel: its inputs are the raw bytes under its
// window, and its targets are what its channels should come to.
struct Examples {
  Geometry geometry;
  std::vector<ByteView> inputs;  // by sample
  // Gives the targets of adjacent elements of a sample's output, from `first` on.
  std::function<void(std::int64_t sample, std::int64_t first, std::span<float> targets)> read_targets;
};

// All that the fit of one group of channels needs to know of them.
struct Moments {
  std::int64_t examples = 0;
  Matrix covariance;        // [input][input]
  Matrix cross_covariance;  // [input][target]
};

// Of very many examples, an even share is measured.
Moments measure_moments(const Examples& examples, int group);

}  // namespace hydrate
