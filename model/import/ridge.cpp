#include "model/import/ridge.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "model/import/parallel.hpp"

namespace hydrate {
namespace {

// As shares of an input's own variance.
constexpr double kLeastDamping = 0.01;
constexpr double kDampingPerInputAndSample = 1;
// That of rounding to a byte. With it, an input that never varied in calibration keeps its trained weight.
constexpr double kLeastVariance = 1.0 / 12;
constexpr int kOutputsPerTask = 64;

// Eigen stores by columns, so it sees each of our matrices transposed.
using Transposed = Eigen::Map<Eigen::MatrixXf>;

}  // namespace

Matrix cholesky_factor(const Matrix& symmetric, std::span<const int> order) {
  Matrix factor(symmetric.rows, symmetric.rows);
  for (int i = 0; i < factor.rows; ++i) {
    for (int j = i; j < factor.rows; ++j) factor[i][j] = symmetric[order[i]][order[j]];
  }
  Transposed lower(factor[0], factor.rows, factor.rows);
  if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>>(lower).info() != Eigen::Success) {
    throw std::logic_error("a damped covariance is not positive definite");
  }
  return factor;
}

RidgeFit ridge_fit(const Moments& moments, const Matrix& trained) {
  const int inputs = trained.columns;
  const double share =
      kLeastDamping + kDampingPerInputAndSample * inputs / static_cast<double>(moments.samples);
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
