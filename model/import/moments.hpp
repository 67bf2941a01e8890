#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/import/matrix.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

// All that a convolution's fit needs to know of the calibration. A sample is one output pixel: its inputs are
// the raw bytes under its window, and its targets are what its channels should come to.
struct Moments {
  std::int64_t samples = 0;
  std::vector<double> input_mean;
  std::vector<double> target_mean;
  std::vector<double> target_variance;
  Matrix covariance;        // [input][input]
  Matrix cross_covariance;  // [input][target]
};

using TargetReader = std::function<void(int picture, int pixel, float* targets)>;

// Of very many output pixels, an even sample is measured.
Moments measure_moments(const Geometry& geometry, std::span<const Bytes> inputs,
                        const TargetReader& read_targets);

}  // namespace hydrate
