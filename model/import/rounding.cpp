#include "model/import/rounding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "model/import/parallel.hpp"
#include "model/kernels/arithmetic.hpp"

namespace hydrate {
namespace {

// An order of its own costs an output a Cholesky factor, so beyond this many inputs a layer shares one.
constexpr int kMostInputsForOwnOrder = 576;
constexpr int kScalesWithOwnOrder = 64;
constexpr int kScalesWithSharedOrder = 8;
constexpr int kOutputsPerTask = 32;
constexpr int kBlock = 32;  // columns whose share of the earlier errors is one matrix product

struct Outputs {
  int first;
  int count;
};

struct Ordering {
  std::vector<int> inputs;  // the one behind each column
  Matrix factor;
};

// Rounding errs in proportion to the weight, so the large weights of lively inputs come last. They are
// rounded first, while many finer weights are left to make up for them.
Ordering order_by_importance(const RidgeFit& fit, Outputs outputs) {
  std::vector<double> importance(fit.cost.rows);
  for (int out = outputs.first; out < outputs.first + outputs.count; ++out) {
    for (int in = 0; in < fit.cost.rows; ++in) importance[in] += fit.weights[out][in] * fit.weights[out][in];
  }
  for (int in = 0; in < fit.cost.rows; ++in) importance[in] *= fit.cost[in][in];
  std::vector<int> inputs(fit.cost.rows);
  std::iota(inputs.begin(), inputs.end(), 0);
  std::stable_sort(inputs.begin(), inputs.end(), [&](int a, int b) { return importance[a] < importance[b]; });
  return {inputs, cholesky_factor(fit.cost, inputs)};
}

// A trial is one output at one scale. Trials lie side by side, so that a column's rounding is vectorised.
struct Trials {
  Matrix wanted;   // [column][trial]
  Matrix rounded;  // [column][trial]
  std::vector<float> gain;
  std::vector<float> cost;
};

// The scales span two octaves. Most clip the largest weight, which leaves finer steps for the small ones.
Trials scaled_trials(const Matrix& weights, const Ordering& ordering, Outputs outputs, int scales) {
  const int count = outputs.count * scales;
  Trials trials{
      Matrix(weights.columns, count), Matrix(weights.columns, count), {}, std::vector<float>(count)};
  for (int out = outputs.first; out < outputs.first + outputs.count; ++out) {
    float largest = 1e-30F;
    for (int in = 0; in < weights.columns; ++in) largest = std::max(largest, std::abs(weights[out][in]));
    for (int scale = 0; scale < scales; ++scale) {
      const float octaves = 2 * static_cast<float>(scale) / static_cast<float>(scales) - 0.5F;
      trials.gain.push_back(kLargestWeight * std::exp2(octaves) / largest);
    }
  }
  for (int i = 0; i < weights.columns; ++i) {
    for (int out = 0; out < outputs.count; ++out) {
      const float weight = weights[outputs.first + out][ordering.inputs[i]];
      for (int t = out * scales; t < (out + 1) * scales; ++t) trials.wanted[i][t] = trials.gain[t] * weight;
    }
  }
  return trials;
}

// Row i of the factor holds columns i and up, so going backwards, each column can cancel one row's cost.
void round_backwards(const Matrix& factor, Trials& trials) {
  const int count = trials.wanted.columns;
  Matrix errors(factor.rows, count);
  for (int end = factor.rows; end > 0; end -= kBlock) {
    const int begin = std::max(end - kBlock, 0);
    Matrix owed(end - begin, count);
    add_product(factor.part(begin, end, end - begin, factor.rows - end),
                errors.part(end, 0, factor.rows - end, count), owed);
    for (int i = end - 1; i >= begin; --i) {
      const float pivot = factor[i][i];
      for (int t = 0; t < count; ++t) {
        const float ideal = trials.wanted[i][t] + owed[i - begin][t] / pivot;
        const float weight = nearest_weight(ideal);
        trials.rounded[i][t] = weight;
        errors[i][t] = trials.wanted[i][t] - weight;
        trials.cost[t] += pivot * pivot * (ideal - weight) * (ideal - weight);
      }
      for (int later = begin; later < i; ++later) {
        const float coupling = factor[later][i];
        for (int t = 0; t < count; ++t) owed[later - begin][t] += coupling * errors[i][t];
      }
    }
  }
}

void round_outputs(const Matrix& weights, const Ordering& ordering, Outputs outputs, int scales,
                   Matrix& rounded) {
  Trials trials = scaled_trials(weights, ordering, outputs, scales);
  round_backwards(ordering.factor, trials);
  const auto true_cost = [&](int t) { return trials.cost[t] / std::pow(double{trials.gain[t]}, 2); };
  for (int out = 0; out < outputs.count; ++out) {
    int best = out * scales;
    for (int t = best + 1; t < (out + 1) * scales; ++t) {
      if (true_cost(t) < true_cost(best)) best = t;
    }
    for (int i = 0; i < rounded.columns; ++i)
      rounded[outputs.first + out][ordering.inputs[i]] = trials.rounded[i][best];
  }
}

}  // namespace

float nearest_weight(float value) {
  constexpr std::uint32_t kHalfOfMantissa = 1U << 22;
  constexpr std::uint32_t kExponent = 0xFFU << 23;
  const float size = std::clamp<float>(std::abs(value), 1, kLargestWeight);
  const auto power = std::bit_cast<float>((std::bit_cast<std::uint32_t>(size) + kHalfOfMantissa) & kExponent);
  return std::abs(value) < 0.5F ? 0 : std::copysign(power, value);
}

Matrix round_weights(const RidgeFit& fit) {
  Matrix rounded(fit.weights.rows, fit.weights.columns);
  if (rounded.columns <= kMostInputsForOwnOrder) {
    parallel_for(rounded.rows, [&](std::int64_t out) {
      const Outputs one{static_cast<int>(out), 1};
      round_outputs(fit.weights, order_by_importance(fit, one), one, kScalesWithOwnOrder, rounded);
    });
    return rounded;
  }
  const Ordering shared = order_by_importance(fit, {0, rounded.rows});
  parallel_for(ceil_div(rounded.rows, kOutputsPerTask), [&](std::int64_t task) {
    const int first = static_cast<int>(task) * kOutputsPerTask;
    round_outputs(fit.weights, shared, {first, std::min(kOutputsPerTask, rounded.rows - first)},
                  kScalesWithSharedOrder, rounded);
  });
  return rounded;
}

}  // namespace hydrate
