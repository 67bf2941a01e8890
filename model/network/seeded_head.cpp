#include <algorithm>
#include <numeric>
#include <set>

#include "model/base/error.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/seeded.hpp"
#include "model/network/seeded_lstm.hpp"
#include "model/network/validate.hpp"

namespace hydrate {

namespace {

using seeding::Random;

// Every exemplar is this far from the centre in every value, so none is nearer to all clips.
constexpr int kExemplarReach = 48;
constexpr int kLargestStride = 3;  // between the classes' samples, so that a clip's first frames meet several

// Gives the layer's outputs for the samples, taken a window at a time.
std::vector<Bytes> seed_lstm_layer(LstmLayer& layer, std::span<const Bytes> samples, std::size_t window,
                                   Random& random) {
  const Convolution kernel = seeding::seed_lstm(layer, samples, random);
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
Bytes encode_contrast(const Classifier& classifier, const Bytes& centre, const Bytes& sample,
                      const Bytes& other) {
  Bytes contrast(sample.size());
  for (std::size_t j = 0; j < contrast.size(); ++j) {
    contrast[j] = std::clamp(centre[j] + (sample[j] > other[j] ? kExemplarReach : -kExemplarReach), 0, 255);
  }
  return encode(classifier, contrast);
}

Bytes mean_of(std::span<const Bytes> samples) {
  Bytes mean(samples.front().size());
  for (std::size_t j = 0; j < mean.size(); ++j) {
    std::size_t total = 0;
    for (const Bytes& sample : samples) total += sample[j];
    mean[j] = total / samples.size();
  }
  return mean;
}

void seed_exemplars(Classifier& classifier, std::span<const Bytes> hidden, const Bytes& centre,
                    Random& random) {
  const int count = static_cast<int>(hidden.size());
  const int stride = std::clamp(count / std::max(classifier.classes, 1), 1, kLargestStride);
  std::set<Bytes> taken;
  classifier.exemplars.clear();
  for (int index = 0; index < classifier.classes; ++index) {
    const int sample = index * stride % count;
    const int other = (sample + count / 4 + random.below((count + 1) / 2)) % count;  // far from it
    Bytes exemplar = encode_contrast(classifier, centre, hidden[sample], hidden[other]);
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
  Random weights(seed, seeding::kLstmStream);
  std::vector<Bytes> inputs(features.begin(), features.end());
  for (LstmLayer& layer : network.lstm) inputs = seed_lstm_layer(layer, inputs, network.window, weights);

  Random bits(seed, seeding::kHypervectorStream);
  Classifier& classifier = network.classifier;
  classifier.positions = bits.bytes(network.classifier_inputs() * classifier.dimensions / 8);
  classifier.levels = seeded_levels(classifier.dimensions, bits);
  const Bytes centre = network.lstm.empty() ? mean_of(inputs) : Bytes(inputs[0].size(), kHiddenZeroPoint);
  seed_exemplars(classifier, inputs, centre, bits);
  network.origin.lstm = network.origin.exemplars = kSeeded;
}

}  // namespace hydrate
