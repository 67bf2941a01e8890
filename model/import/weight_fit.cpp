#include "model/import/weight_fit.hpp"

#include <algorithm>
#include <cmath>

#include "model/import/parallel.hpp"
#include "model/import/rounding.hpp"
#include "model/kernels/convolution.hpp"

namespace hydrate {
namespace {

// A refit's memory grows with the square of an output's inputs, and its time with the cube.
constexpr int kMostInputsToRefit = 5120;
constexpr int kSamplesPerTask = 8;
// What the ratio of the weights' sizes counts for in an output's gain, beside the real examples.
constexpr double kAssumedExamples = 16;

double square_sum(std::span<const float> values) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < values.size(); ++i) sum += double{values[i]} * values[i];
  return sum;
}

FittedWeights unchanged(const Affine& trained) {
  FittedWeights fitted{WeightMethod::kUnchanged};
  for (int out = 0; out < trained.weights.rows; ++out) {
    const float unit = power_of_two_unit(trained.weights.row(out)).value_or(0);
    for (const float weight : trained.weights.row(out))
      fitted.weights.push_back(static_cast<std::int8_t>(weight == 0 ? 0 : nearest_weight(weight / unit)));
    fitted.lines.push_back({unit, trained.bias[out]});
  }
  return fitted;
}

// Replaces `real` by the refitted weights, and gives their powers of two.
Matrix refit_and_round(const Examples& examples, bool prune, Matrix& real) {
  const int groups = examples.geometry.groups;
  Matrix rounded(real.rows, real.columns);
  const auto fit_group = [&](std::int64_t group) {
    Matrix own(real.rows / groups, real.columns);
    const std::int64_t first = group * own.rows;
    std::copy_n(real[first], own.values.size(), own[0]);
    const RidgeFit fit = ridge_fit(measure_moments(examples, static_cast<int>(group)), own);
    std::ranges::copy(fit.weights.values, real[first]);
    std::ranges::copy(round_weights(fit, prune).values, rounded[first]);
  };
  if (groups == 1) {
    fit_group(0);  // as a task, it could not use the other threads
  } else {
    parallel_for(groups, fit_group);
  }
  return rounded;
}

// Of each channel's values, and of their squares.
struct Totals {
  std::vector<double> values, squares;

  explicit Totals(int channels) : values(channels), squares(channels) {}

  template <typename Value>
  void add(const std::vector<Value>& pixels) {
    for (std::size_t first = 0; first < pixels.size(); first += values.size()) {
      for (std::size_t c = 0; c < values.size(); ++c) {
        const double value = pixels[first + c];
        values[c] += value;
        squares[c] += value * value;
      }
    }
  }

  void merge(const Totals& other) {
    std::ranges::transform(values, other.values, values.begin(), std::plus());
    std::ranges::transform(squares, other.squares, squares.begin(), std::plus());
  }

  // The sum of the squared distances from the mean.
  double scatter(int c, double count) const {
    return std::max(squares[c] - values[c] * values[c] / count, 0.0);
  }
};

struct Outcome {
  Totals sums, targets;
};

Outcome measure_outcome(const Examples& examples, std::span<const std::int8_t> weights) {
  const Shape& out = examples.geometry.output;
  const Convolution kernel(examples.geometry, weights);
  const std::int64_t samples = std::ssize(examples.inputs);
  Outcome whole{Totals(out.channels), Totals(out.channels)};
  std::vector<Outcome> parts(ceil_div(samples, kSamplesPerTask), whole);
  parallel_for(std::ssize(parts), [&](std::int64_t task) {
    std::vector<std::int32_t> sums(out.elements());
    Floats targets(out.elements());
    for (auto sample = task * kSamplesPerTask; sample < std::min(samples, (task + 1) * kSamplesPerTask);
         ++sample) {
      kernel.accumulate(examples.inputs[sample], sums);
      examples.read_targets(sample, 0, targets);
      parts[task].sums.add(sums);
      parts[task].targets.add(targets);
    }
  });
  for (const Outcome& part : parts) {
    whole.sums.merge(part.sums);
    whole.targets.merge(part.targets);
  }
  return whole;
}

// Rounding shrinks a layer's gain, and the loss would compound. So each channel gets the float network's
// mean and spread back, rather than the scale of least error.
std::vector<Line> restoring_lines(const Outcome& outcome, double examples, const Matrix& real,
                                  const Matrix& rounded) {
  const auto& [sums, targets] = outcome;
  double scatter = 0;
  for (int out = 0; out < real.rows; ++out) scatter += sums.scatter(out, examples);
  const double input_variance = scatter / examples / std::max(square_sum(rounded.values), 1.0) + 1.0 / 12;

  std::vector<Line> lines;
  for (int out = 0; out < real.rows; ++out) {
    const auto spread = [&](const Totals& totals, const Matrix& weights) {
      return std::sqrt(totals.scatter(out, examples) +
                       kAssumedExamples * input_variance * square_sum(weights.row(out)));
    };
    const double found = spread(sums, rounded);
    const double gain = found > 0 ? spread(targets, real) / found : 0;
    lines.push_back({gain, (targets.values[out] - gain * sums.values[out]) / examples});
  }
  return lines;
}

}  // namespace

FittedWeights fit_weights(const Examples& examples, const Affine& trained, const FitOptions& options) {
  if (are_powers_of_two(trained.weights) && (!options.prune || is_pruned(trained.weights.values)))
    return unchanged(trained);
  const bool refits = options.refit && trained.weights.columns <= kMostInputsToRefit;
  Matrix real = trained.weights;
  const Matrix rounded =
      refits ? refit_and_round(examples, options.prune, real) : round_plainly(real, options.prune);
  FittedWeights fitted{refits ? WeightMethod::kFitted : WeightMethod::kRounded};
  fitted.weights.assign(rounded.values.begin(), rounded.values.end());
  const auto count = static_cast<double>(std::ssize(examples.inputs) * examples.geometry.output.pixels());
  fitted.lines = restoring_lines(measure_outcome(examples, fitted.weights), count, real, rounded);
  return fitted;
}

}  // namespace hydrate
