#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "model/base/error.hpp"
#include "model/kernels/contract.hpp"
#include "model/network/evaluation.hpp"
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
// Every exemplar is this far from the zero point in every hidden value, so none is nearer to all clips.
constexpr int kExemplarReach = 48;
constexpr int kLargestStride = 3;  // between the classes' samples, so that a clip's first frames meet several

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

// Encodes the way in which one sample's hidden values differ from another's. A bundle of samples would
// serve less well: the most average one would win on any clip but its own.
Bytes encode_contrast(const Classifier& classifier, const Bytes& sample, const Bytes& other) {
  Bytes contrast(sample.size());
  for (std::size_t j = 0; j < contrast.size(); ++j) {
    contrast[j] = kHiddenZeroPoint + (sample[j] > other[j] ? kExemplarReach : -kExemplarReach);
  }
  return encode(classifier, contrast);
}

void seed_exemplars(Classifier& classifier, std::span<const Bytes> hidden, Random& random) {
  const int count = static_cast<int>(hidden.size());
  const int stride = std::clamp(count / std::max(classifier.classes, 1), 1, kLargestStride);
  std::set<Bytes> taken;
  classifier.exemplars.clear();
  for (int index = 0; index < classifier.classes; ++index) {
    const int sample = index * stride % count;
    const int other = (sample + count / 4 + random.below((count + 1) / 2)) % count;  // far from it
    Bytes exemplar = encode_contrast(classifier, hidden[sample], hidden[other]);
    // The bound is for very few dimensions, which may not hold so many distinct vectors.
    for (int flips = 0; !taken.insert(exemplar).second && flips < 1024; ++flips) {
      flip(exemplar, random.below(classifier.dimensions));
    }
    classifier.exemplars.insert(classifier.exemplars.end(), exemplar.begin(), exemplar.end());
  }
  classifier.class_names.assign(classifier.classes, "");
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
  classifier.positions = bits.bytes(std::int64_t{network.lstm.back().hidden} * classifier.dimensions / 8);
  classifier.levels = seeded_levels(classifier.dimensions, bits);
  seed_exemplars(classifier, inputs, bits);
  network.origin.lstm = network.origin.exemplars = kSeeded;
}

}  // namespace hydrate
