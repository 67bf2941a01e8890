#include "model/import/ridge.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "model/import/parallel.hpp"
#include "model/kernels/vectorised.hpp"

namespace hydrate {
namespace {

// As shares of an input's own variance.
constexpr double kLeastDamping = 0.01;
constexpr double kDampingPerInputAndExample = 1;
// That of rounding to a byte. With it, an input that never varied in calibration keeps its trained weight.
constexpr double kLeastVariance = 1.0 / 12;
constexpr int kOutputsPerTask = 64;
constexpr int kPanelRows = 48;
constexpr int kColumnsPerTask = 576;

// Eigen stores by columns, so it sees each of our matrices transposed.
using Transposed = Eigen::Map<Eigen::MatrixXf>;

// Finishes some rows of a factor, from which the rows above them are already subtracted.
HYDRATE_VECTORISED bool factor_panel(Matrix& factor, int top, int bottom) {
  for (int i = top; i < bottom; ++i) {
    float* __restrict row = factor[i];
    for (int above = top; above < i; ++above) {
      const float* __restrict done = factor[above];
      for (int j = i; j < factor.columns; ++j) row[j] -= done[i] * done[j];
    }
    if (!(row[i] > 0)) return false;
    const float scale = 1 / std::sqrt(row[i]);
    for (int j = i; j < factor.columns; ++j) row[j] *= scale;
  }
  return true;
}

}  // namespace

// Eigen's own would use only the oldest vector instructions and one thread, and be a fifth of an import.
Matrix cholesky_factor(const Matrix& symmetric, std::span<const int> order) {
  Matrix factor(symmetric.rows, symmetric.rows);
  for (int i = 0; i < factor.rows; ++i) {
    for (int j = i; j < factor.rows; ++j) factor[i][j] = symmetric[order[i]][order[j]];
  }
  for (int top = 0; top < factor.rows; top += kPanelRows) {
    const int height = std::min(kPanelRows, factor.rows - top);
    parallel_for(ceil_div(factor.rows - top, kColumnsPerTask), [&](std::int64_t task) {
      const int left = top + static_cast<int>(task) * kColumnsPerTask;
      subtract_product(factor.part(0, top, top, height).transposed(),
                       factor.part(0, left, top, std::min(kColumnsPerTask, factor.rows - left)), factor, top,
                       left);
    });
    if (!factor_panel(factor, top, top + height))
      throw std::logic_error("a damped covariance is not positive definite");
  }
  return factor;
}

RidgeFit ridge_fit(const Moments& moments, const Matrix& trained) {
  const int inputs = trained.columns;
  const double share =
      kLeastDamping + kDampingPerInputAndExample * inputs / static_cast<double>(moments.examples);
  RidgeFit fit{Matrix(trained.rows, inputs), moments.covariance};
  for (int in = 0; in < inputs; ++in) {
    const auto damping = static_cast<float>(share * (moments.covariance[in][in] + kLeastVariance));
    fit.cost[in][in] += damping;
    for (int out = 0; out < trained.rows; ++out) {
      fit.weights[out][in] = moments.cross_covariance[in][out] + damping * trained[out][in];
    }
  }

  std::vector<int> as_given(inputs);
  std::iota(as_given.begin(), as_given.end(), 0);
  Matrix factor = cholesky_factor(fit.cost, as_given);
  const Transposed lower(factor[0], inputs, inputs);
  parallel_for(ceil_div(trained.rows, kOutputsPerTask), [&](std::int64_t task) {
    const std::int64_t first = task * kOutputsPerTask;
    Transposed weights(fit.weights[first], inputs,
                       std::min<std::int64_t>(kOutputsPerTask, trained.rows - first));
    lower.triangularView<Eigen::Lower>().solveInPlace(weights);
    lower.transpose().triangularView<Eigen::Upper>().solveInPlace(weights);
  });
  return fit;
}

}  // namespace hydrate
