#include "model/import/rounding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "model/base/numbers.hpp"
#include "model/import/parallel.hpp"
#include "model/kernels/vectorised.hpp"

namespace hydrate {
namespace {

// An order of its own costs an output a Cholesky factor, so beyond this many inputs a layer shares one.
constexpr int kMostInputsForOwnOrder = 576;
constexpr int kScalesWithOwnOrder = 64;
constexpr int kScalesWithSharedOrder = 8;
constexpr int kOutputsPerTask = 32;
constexpr int kBlock = 32;  // columns whose share of the earlier errors is one matrix product
constexpr int kPolishingSweeps = 4;

// Which of four weights are kept.
using Kept = std::array<float, kPruningGroup>;
constexpr std::array<Kept, 6> kWaysToPrune{
    {{1, 1, 0, 0}, {1, 0, 1, 0}, {1, 0, 0, 1}, {0, 1, 1, 0}, {0, 1, 0, 1}, {0, 0, 1, 1}}};

struct Outputs {
  int first;
  int count;
};

struct Ordering {
  std::vector<int> inputs;  // the one behind each column
  Matrix factor;
};

// Rounding errs in proportion to the weight, so the large weights of lively inputs come last. They are
// rounded first, while many finer weights are left to make up for them. Weights that are pruned together stay
// together.
Ordering order_by_importance(const RidgeFit& fit, Outputs outputs, bool prune) {
  std::vector<double> importance(fit.cost.rows);
  for (int out = outputs.first; out < outputs.first + outputs.count; ++out) {
    for (int in = 0; in < fit.cost.rows; ++in) importance[in] += fit.weights[out][in] * fit.weights[out][in];
  }
  for (int in = 0; in < fit.cost.rows; ++in) importance[in] *= fit.cost[in][in];
  for (auto group = importance.begin(); prune && group != importance.end(); group += kPruningGroup)
    std::fill_n(group, kPruningGroup, std::accumulate(group, group + kPruningGroup, 0.0));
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
std::vector<float> trial_gains(std::span<const float> weights, int scales) {
  float largest = 1e-30F;
  for (const float weight : weights) largest = std::max(largest, std::abs(weight));
  std::vector<float> gains(scales);
  for (int scale = 0; scale < scales; ++scale) {
    const float octaves = 2 * static_cast<float>(scale) / static_cast<float>(scales) - 0.5F;
    gains[scale] = kLargestWeight * std::exp2(octaves) / largest;
  }
  return gains;
}

Trials scaled_trials(const Matrix& weights, const Ordering& ordering, Outputs outputs, int scales) {
  const int count = outputs.count * scales;
  Trials trials{
      Matrix(weights.columns, count), Matrix(weights.columns, count), {}, std::vector<float>(count)};
  for (int out = outputs.first; out < outputs.first + outputs.count; ++out) {
    std::ranges::copy(trial_gains(weights.row(out), scales), std::back_inserter(trials.gain));
  }
  for (int i = 0; i < weights.columns; ++i) {
    for (int out = 0; out < outputs.count; ++out) {
      const float weight = weights[outputs.first + out][ordering.inputs[i]];
      for (int t = out * scales; t < (out + 1) * scales; ++t) trials.wanted[i][t] = trials.gain[t] * weight;
    }
  }
  return trials;
}

// Rounds the four columns from `first` on in each way of pruning them, and gives each trial's cheapest as
// [column][trial]. `owed` holds their rows.
Matrix choose_kept(const Matrix& factor, const Trials& trials, int first, const float* owed) {
  const int count = trials.wanted.columns;
  Matrix kept(kPruningGroup, count), errors(kPruningGroup, count);
  std::vector<float> least(count, std::numeric_limits<float>::infinity());
  for (const Kept& way : kWaysToPrune) {
    std::vector<float> cost(count);
    for (int k = kPruningGroup - 1; k >= 0; --k) {
      const float* couplings = factor[first + k] + first;
      std::vector<float> due(owed + k * count, owed + (k + 1) * count);
      for (int before = k + 1; before < kPruningGroup; ++before) {
        for (int t = 0; t < count; ++t) due[t] += couplings[before] * errors[before][t];
      }
      const float pivot = couplings[k];
      for (int t = 0; t < count; ++t) {
        const float ideal = trials.wanted[first + k][t] + due[t] / pivot;
        const float weight = way[k] * nearest_weight(ideal);
        errors[k][t] = trials.wanted[first + k][t] - weight;
        cost[t] += pivot * pivot * (ideal - weight) * (ideal - weight);
      }
    }
    for (int t = 0; t < count; ++t) {
      if (cost[t] >= least[t]) continue;
      least[t] = cost[t];
      for (int k = 0; k < kPruningGroup; ++k) kept[k][t] = way[k];
    }
  }
  return kept;
}

// Row i of the factor holds columns i and up, so going backwards, each column can cancel one row's cost.
void round_backwards(const Matrix& factor, bool prune, Trials& trials) {
  const int count = trials.wanted.columns;
  Matrix errors(factor.rows, count), kept(kPruningGroup, count);
  std::ranges::fill(kept.values, 1.0F);
  for (int end = factor.rows; end > 0; end -= kBlock) {
    const int begin = std::max(end - kBlock, 0);
    Matrix owed(end - begin, count);
    add_product(factor.part(begin, end, end - begin, factor.rows - end),
                errors.part(end, 0, factor.rows - end, count), owed);
    for (int i = end - 1; i >= begin; --i) {
      const int place = i % kPruningGroup;
      if (prune && place == kPruningGroup - 1)
        kept = choose_kept(factor, trials, i - place, owed[i - place - begin]);
      const float pivot = factor[i][i];
      for (int t = 0; t < count; ++t) {
        const float ideal = trials.wanted[i][t] + owed[i - begin][t] / pivot;
        const float weight = kept[place][t] * nearest_weight(ideal);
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

bool has_room(std::span<const float> rounded, int column) {
  const auto group = rounded.subspan(column - column % kPruningGroup, kPruningGroup);
  return rounded[column] != 0 || std::ranges::count(group, 0.0F) > kPruningGroup / 2;
}

// Moves one weight at a time to its best value, given all the others. `pull` is the cost matrix times the
// output's errors.
HYDRATE_VECTORISED void polish(const Matrix& cost, bool prune, std::span<float> pull,
                               std::span<float> rounded) {
  for (int sweep = 0; sweep < kPolishingSweeps; ++sweep) {
    for (int i = 0; i < cost.rows; ++i) {
      const float change = nearest_weight(rounded[i] + pull[i] / cost[i][i]) - rounded[i];
      if (change == 0 || (prune && !has_room(rounded, i))) continue;
      rounded[i] += change;
      for (int j = 0; j < cost.rows; ++j) pull[j] -= change * cost[i][j];
    }
  }
}

void round_outputs(const RidgeFit& fit, const Ordering& ordering, Outputs outputs, int scales, bool prune,
                   Matrix& rounded) {
  Trials trials = scaled_trials(fit.weights, ordering, outputs, scales);
  round_backwards(ordering.factor, prune, trials);
  const auto true_cost = [&](int t) { return trials.cost[t] / std::pow(double{trials.gain[t]}, 2); };
  Matrix errors(outputs.count, rounded.columns), pulls(outputs.count, rounded.columns);
  for (int out = 0; out < outputs.count; ++out) {
    int best = out * scales;
    for (int t = best + 1; t < (out + 1) * scales; ++t) {
      if (true_cost(t) < true_cost(best)) best = t;
    }
    for (int i = 0; i < rounded.columns; ++i) {
      rounded[outputs.first + out][ordering.inputs[i]] = trials.rounded[i][best];
      errors[out][ordering.inputs[i]] = trials.wanted[i][best] - trials.rounded[i][best];
    }
  }
  add_product(errors.whole(), fit.cost.whole(), pulls);
  for (int out = 0; out < outputs.count; ++out)
    polish(fit.cost, prune, pulls.row(out), rounded.row(outputs.first + out));
}

void keep_two_largest(std::span<float> weights) {
  for (auto group = weights.begin(); group != weights.end(); group += kPruningGroup) {
    std::array<float*, kPruningGroup> by_size{&group[0], &group[1], &group[2], &group[3]};
    std::ranges::sort(by_size, {}, [](float* weight) { return std::pair(std::abs(*weight), weight); });
    *by_size[0] = *by_size[1] = 0;
  }
}

HYDRATE_VECTORISED float rounding_error(std::span<const float> weights, float gain) {
  float error = 0;
#pragma omp simd reduction(+ : error)
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const float difference = nearest_weight(gain * weights[i]) / gain - weights[i];
    error += difference * difference;
  }
  return error;
}

}  // namespace

Matrix round_weights(const RidgeFit& fit, bool prune) {
  Matrix rounded(fit.weights.rows, fit.weights.columns);
  if (rounded.columns <= kMostInputsForOwnOrder) {
    parallel_for(rounded.rows, [&](std::int64_t out) {
      const Outputs one{static_cast<int>(out), 1};
      round_outputs(fit, order_by_importance(fit, one, prune), one, kScalesWithOwnOrder, prune, rounded);
    });
    return rounded;
  }
  const Ordering shared = order_by_importance(fit, {0, rounded.rows}, prune);
  parallel_for(ceil_div(rounded.rows, kOutputsPerTask), [&](std::int64_t task) {
    const int first = static_cast<int>(task) * kOutputsPerTask;
    round_outputs(fit, shared, {first, std::min(kOutputsPerTask, rounded.rows - first)},
                  kScalesWithSharedOrder, prune, rounded);
  });
  return rounded;
}

Matrix round_plainly(Matrix weights, bool prune) {
  parallel_for(weights.rows, [&](std::int64_t out) {
    const std::span<float> row = weights.row(out);
    if (prune) keep_two_largest(row);
    const std::vector<float> gains = trial_gains(row, kScalesWithSharedOrder);
    std::vector<float> errors(gains.size());
    std::ranges::transform(gains, errors.begin(), [&](float gain) { return rounding_error(row, gain); });
    const float gain = gains[std::ranges::min_element(errors) - errors.begin()];
    for (float& weight : row) weight = nearest_weight(gain * weight);
  });
  return weights;
}

float unit_of_largest(std::span<const float> weights) {
  float largest = 0;
  for (const float weight : weights) largest = std::max(largest, std::abs(weight));
  return largest / kLargestWeight;
}

std::optional<float> power_of_two_unit(std::span<const float> weights) {
  constexpr float kTolerance = 1e-5F;  // for the rounding of a scale that was folded in
  const float unit = unit_of_largest(weights);
  const auto is_exact = [&](float weight) {
    return weight == 0 ||
           std::abs(unit * nearest_weight(weight / unit) - weight) <= kTolerance * std::abs(weight);
  };
  return std::ranges::all_of(weights, is_exact) ? std::optional(unit) : std::nullopt;
}

bool are_powers_of_two(const Matrix& weights) {
  for (int out = 0; out < weights.rows; ++out) {
    if (!power_of_two_unit(weights.row(out))) return false;
  }
  return true;
}

bool is_pruned(std::span<const float> weights) {
  for (auto group = weights.begin(); group != weights.end(); group += kPruningGroup) {
    if (std::count(group, group + kPruningGroup, 0.0F) < kPruningGroup / 2) return false;
  }
  return true;
}

}  // namespace hydrate
