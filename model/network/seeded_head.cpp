#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "model/base/error.hpp"
#include "model/kernels/contract.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/reference.hpp"
#include "model/network/scaling.hpp"
#include "model/network/seeded.hpp"
#include "model/network/seeding.hpp"
#include "model/network/validate.hpp"

namespace hydrate {

namespace {

using seeding::Moments;
using seeding::Random;

enum Stream { kLstmStream = 1, kHypervectorStream };

// A gate's standard deviation over the samples, before its sigmoid or tanh.
constexpr std::array<double, kGates> kGateSpread{1.5, 1.5, 1.0, 1.5};
// What the hidden state adds to a gate, beside the input. More would drown the input in the LSTM's own chaos.
constexpr double kRecurrentShare = 0.5;
constexpr double kTypicalHidden = 32;  // steps from the zero point
constexpr double kTypicalWeight = 26;  // root mean square of the sixteen codes
constexpr int kMostLearntClasses = 24;

// The sums of each sample as a window's first input.
Moments first_step_moments(const LstmLayer& layer, const Convolution& kernel,
                           std::span<const Bytes> samples) {
  Moments moments(kGates * layer.hidden);
  Bytes operand(layer.inputs + layer.hidden, kHiddenZeroPoint);
  std::vector<std::int32_t> sums(kGates * layer.hidden);
  for (const Bytes& sample : samples) {
    expect_size("sample of features", sample.size(), layer.inputs);
    std::copy(sample.begin(), sample.end(), operand.begin());
    kernel.accumulate(operand, sums);
    moments.add(sums);
  }
  return moments;
}

// A row's two parts share a scale, so only the weights themselves can set their balance.
void weaken_recurrence(LstmLayer& layer, double input_deviation) {
  const double full_deviation = kTypicalWeight * kTypicalHidden * std::sqrt(layer.hidden);
  int divisor = 1;
  while (divisor < kLargestWeight && full_deviation / divisor > kRecurrentShare * input_deviation)
    divisor *= 2;
  for (std::int64_t row = 0; row < kGates * layer.hidden; ++row) {
    const std::int64_t first = row * (layer.inputs + layer.hidden) + layer.inputs;
    for (std::int8_t& weight : std::span(layer.weights).subspan(first, layer.hidden)) {
      weight = static_cast<std::int8_t>(weight / divisor);
    }
  }
}

// Gives the layer's outputs for the samples, taken a window at a time.
std::vector<Bytes> seed_lstm_layer(LstmLayer& layer, std::span<const Bytes> samples, std::size_t window,
                                   Random& random) {
  const int rows = kGates * layer.hidden;
  layer.weights = random.weights(std::int64_t{rows} * (layer.inputs + layer.hidden));
  // One deviation serves all rows, which are drawn alike. Samples that hardly differ count as a step apart.
  const double deviation =
      std::max(std::sqrt(first_step_moments(layer, lstm_kernel(layer), samples).mean_variance()),
               kTypicalWeight * std::sqrt(layer.inputs));
  weaken_recurrence(layer, deviation);

  // Centring each gate on the samples' mean leaves only their differences.
  const Convolution kernel = lstm_kernel(layer);
  const Moments moments = first_step_moments(layer, kernel, samples);
  layer.scales.resize(rows);
  for (int row = 0; row < rows; ++row) {
    const double spread = kGateSpread[row % kGates] / kGateStep[row % kGates];
    const double gain = spread / deviation;
    layer.scales[row] = channel_scale(gain, random.around_zero(spread / 4) - gain * moments.mean(row));
  }

  std::vector<Bytes> outputs;
  for (auto rest = samples; !rest.empty(); rest = rest.subspan(std::min(window, rest.size()))) {
    for (Bytes& hidden : evaluate(layer, kernel, rest.first(std::min(window, rest.size())))) {
      outputs.push_back(std::move(hidden));
    }
  }
  return outputs;
}

void flip(Bytes& vector, int dimension) { vector[dimension / 8] ^= 1U << (dimension % 8); }

// Each level flips a few more dimensions, until the last differs from the first in half of them.
Bytes seeded_levels(int dimensions, Random& random) {
  std::vector<int> order(dimensions);
  std::iota(order.begin(), order.end(), 0);
  Bytes vector = random.bytes(dimensions / 8);
  Bytes levels;
  int flipped = 0;
  for (int level = 0; level < kHdLevels; ++level) {
    for (; flipped < level * (dimensions / 2) / (kHdLevels - 1); ++flipped) {
      std::swap(order[flipped], order[flipped + random.below(dimensions - flipped)]);
      flip(vector, order[flipped]);
    }
    levels.insert(levels.end(), vector.begin(), vector.end());
  }
  return levels;
}

// The bundle of the window that ends at sample `last`; the first sample also stands for those before it.
Bytes learn_window(const Network& network, Reference& reference, std::span<const Bytes> samples, int last) {
  std::vector<Bytes> window;
  for (int index = last - network.window + 1; index <= last; ++index)
    window.push_back(samples[std::max(index, 0)]);
  Bundle bundle(network.classifier.dimensions);
  for (const Bytes& encoded : reference.window(window).encoded) bundle.add(encoded);
  return bundle.result();
}

// The first classes are learnt from windows of the samples, so each wins near its own. The rest are
// noisy copies of those.
void seed_exemplars(Network& network, int classes, std::span<const Bytes> samples, Random& random) {
  Classifier& classifier = network.classifier;
  const int count = static_cast<int>(samples.size());
  const int learnt = std::min({classes, count, kMostLearntClasses});
  Reference reference(network);
  std::vector<Bytes> exemplars;
  std::set<Bytes> taken;
  for (int index = 0; index < classes; ++index) {
    Bytes exemplar = index < learnt
                         ? learn_window(network, reference, samples, index * std::min(count / learnt, 3))
                         : exemplars[index % learnt];
    const int noise = index < learnt ? 0 : classifier.dimensions / 16;
    // The bound is for very few dimensions, which may not hold so many distinct vectors.
    for (int flips = 0; flips < noise || (taken.contains(exemplar) && flips < noise + 1024); ++flips) {
      flip(exemplar, random.below(classifier.dimensions));
    }
    taken.insert(exemplar);
    exemplars.push_back(std::move(exemplar));
  }
  for (const Bytes& exemplar : exemplars) {
    classifier.exemplars.insert(classifier.exemplars.end(), exemplar.begin(), exemplar.end());
  }
  classifier.classes = classes;
  classifier.class_names.resize(classes);
}

}  // namespace

void seed_head(Network& network, std::span<const Bytes> features, std::uint32_t seed) {
  validate(network);
  if (features.empty()) refuse("the LSTM cannot be scaled without a sample of features");
  Random weights(seed, kLstmStream);
  std::vector<Bytes> inputs(features.begin(), features.end());
  for (LstmLayer& layer : network.lstm) inputs = seed_lstm_layer(layer, inputs, network.window, weights);

  Random bits(seed, kHypervectorStream);
  Classifier& classifier = network.classifier;
  const int classes = classifier.classes;
  classifier = {.dimensions = classifier.dimensions};
  classifier.positions = bits.bytes(std::int64_t{network.lstm.back().hidden} * classifier.dimensions / 8);
  classifier.levels = seeded_levels(classifier.dimensions, bits);
  seed_exemplars(network, classes, features, bits);
  network.origin.lstm = network.origin.exemplars = kSeeded;
}

}  // namespace hydrate
