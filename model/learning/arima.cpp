#include "model/learning/arima.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <optional>

namespace hydrate {
namespace {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

constexpr int kMostOrder = 3;
constexpr Index kMostLongOrder = 60;
constexpr Index kResponseSteps = 4096;

Vector centred(const Vector& values) { return values.array() - values.mean(); }

// Kwiatkowski, Phillips, Schmidt and Shin (1992): stationary about a level, at 5%. With fewer lags it would
// take any slow process for a drift.
bool is_stationary(const Vector& series) {
  constexpr double kCritical = 0.463;
  const Vector errors = centred(series);
  const auto count = static_cast<double>(errors.size());
  const auto lags = static_cast<Index>(12 * std::pow(count / 100, 0.25));
  double variance = errors.squaredNorm(), sum = 0, squares = 0;
  for (Index lag = 1; lag <= lags && lag < errors.size(); ++lag)
    variance +=
        2 * (1 - lag / (lags + 1.0)) * errors.head(errors.size() - lag).dot(errors.tail(errors.size() - lag));
  for (const double error : errors) squares += std::pow(sum += error, 2);
  return squares <= kCritical * count * variance;
}

struct Regression {
  Vector factors, residuals;
};

// Of the values from `first` on, on p of their own past and on q past shocks.
Regression regress(const Vector& values, Index p, const Vector& shocks, Index q, Index first) {
  const Index count = values.size() - first;
  Matrix past(count, p + q);
  for (Index lag = 1; lag <= p; ++lag) past.col(lag - 1) = values.segment(first - lag, count);
  for (Index lag = 1; lag <= q; ++lag) past.col(p + lag - 1) = shocks.segment(first - lag, count);
  const Vector factors = (past.transpose() * past).ldlt().solve(past.transpose() * values.tail(count));
  return {factors, values.tail(count) - past * factors};
}

// To one shock. None if it does not die away.
std::optional<Vector> response_of(const Vector& factors, Index p) {
  Vector response = Vector::Zero(kResponseSteps);
  response[0] = 1;
  response.segment(1, factors.size() - p) = factors.tail(factors.size() - p);
  for (Index step = 1; step < kResponseSteps; ++step) {
    for (Index lag = 1; lag <= std::min(p, step); ++lag)
      response[step] += factors[lag - 1] * response[step - lag];
  }
  return response.tail(kMostOrder).norm() < 1e-3 ? std::optional(response) : std::nullopt;
}

// Hannan and Rissanen (1982): a long autoregression gives the shocks. The least AIC wins.
Vector choose_orders(const Vector& values, Arima& model) {
  const Index long_order = std::min(kMostLongOrder, values.size() / 8), first = long_order + kMostOrder;
  Vector best = Vector::Unit(kResponseSteps, 0), shocks = Vector::Zero(values.size());
  if (long_order < kMostOrder) return best;
  shocks.tail(values.size() - long_order) = regress(values, long_order, shocks, 0, long_order).residuals;
  const auto count = static_cast<double>(values.size() - first);
  double least = count * std::log(values.tail(values.size() - first).squaredNorm());
  for (int p = 0; p <= kMostOrder; ++p) {
    for (int q = p == 0 ? 1 : 0; q <= kMostOrder; ++q) {
      const auto [factors, residuals] = regress(values, p, shocks, q, first);
      const double criterion = count * std::log(residuals.squaredNorm()) + 2 * (p + q);
      const auto response = criterion < least ? response_of(factors, p) : std::nullopt;
      if (response) std::tie(least, best, model.p, model.q) = std::tuple{criterion, *response, p, q};
    }
  }
  return best;
}

// The best weights of `known` values for the sum of those from `nearest` to `furthest` steps after the last.
Vector best_weights(const Vector& response, Index known, Index nearest, Index furthest) {
  Vector covariances = Vector::Zero(known + furthest);
  for (Index lag = 0; lag < std::min(covariances.size(), kResponseSteps); ++lag)
    covariances[lag] = response.head(kResponseSteps - lag).dot(response.tail(kResponseSteps - lag));
  const Matrix among = Matrix::NullaryExpr(
      known, known, [&](Index row, Index column) { return covariances[std::abs(row - column)]; });
  Vector ahead = Vector::Zero(known);
  for (Index steps = nearest; steps <= furthest; ++steps)
    ahead += covariances.segment(steps, known).reverse();
  return among.ldlt().solve(ahead);
}

}  // namespace

Arima fit_arima(std::span<const double> series, int history, int horizon) {
  const Vector values = Vector::Map(series.data(), std::ssize(series));
  Arima model{.d = is_stationary(values) ? 0 : 1};
  Vector weights = Vector::Unit(history, history - 1);
  if (model.d == 0) {
    weights = best_weights(choose_orders(centred(values), model), history, horizon, horizon);
    model.constant = values.mean() * (1 - weights.sum());
  } else if (history > 1) {
    const Vector changes = values.tail(values.size() - 1) - values.head(values.size() - 1);
    const Vector on_changes = best_weights(choose_orders(changes, model), history - 1, 1, horizon);
    weights.tail(history - 1) += on_changes;
    weights.head(history - 1) -= on_changes;
  }
  model.weights.assign(weights.begin(), weights.end());
  return model;
}

}  // namespace hydrate
