#include "model/learning/enrolment.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "model/import/accuracy.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/learning/scores.hpp"
#include "model/network/seeding.hpp"

namespace hydrate {
namespace {

using seeding::Random;

// Both were chosen on speakers held out of ISOLET's training rows.
constexpr double kEvenFlips = 0.1;  // beside those that follow the values
constexpr double kMargin = 0.1;     // of the distance to a sample's own exemplar

std::vector<int> shuffled_numbers(int count, Random& random) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int left = count; left > 1; --left) std::swap(order[left - 1], order[random.below(left)]);
  return order;
}

using Counts = std::array<std::int64_t, kHdLevels>;

// For each feature, how often it has each value.
std::vector<Counts> count_values(std::span<const Steps> inputs) {
  std::vector<Counts> counts(inputs[0][0].size());
  for (const Steps& steps : inputs) {
    for (const Bytes& step : steps) {
      for (std::size_t feature = 0; feature < step.size(); ++feature) ++counts[feature][step[feature]];
    }
  }
  return counts;
}

// Each dimension flips at one level, so near values encode alike. The flips lie where the values do.
std::vector<int> flipping_levels(std::span<const Counts> features, int dimensions, Random& random) {
  Counts counts{};
  for (const Counts& own : features) std::ranges::transform(own, counts, counts.begin(), std::plus());
  // A step's share is that of the values on its two sides. Every step has some, for values not yet seen.
  const double floor = 1 + std::reduce(counts.begin(), counts.end()) * kEvenFlips / kHdLevels;
  std::array<double, kHdLevels> reached{};
  for (int level = 1; level < kHdLevels; ++level)
    reached[level] = reached[level - 1] + std::min(counts[level - 1], counts[level]) + floor;
  std::vector<int> levels = shuffled_numbers(dimensions, random);
  for (int& level : levels)
    level = static_cast<int>(std::ranges::lower_bound(reached, (level + 0.5) / dimensions * reached.back()) -
                             reached.begin());
  return levels;
}

void flip(Bytes& vectors, std::int64_t bit) { vectors[bit / 8] ^= 1U << (bit % 8); }

Bytes level_vectors(std::span<const int> flips, Random& random) {
  Bytes vector = random.bytes(std::ssize(flips) / 8), levels;
  for (int level = 0; level < kHdLevels; ++level) {
    for (std::int64_t d = 0; d < std::ssize(flips); ++d) {
      if (flips[d] == level) flip(vector, d);
    }
    levels.insert(levels.end(), vector.begin(), vector.end());
  }
  return levels;
}

// Random, but for the few bits that bring each dimension's mean vote to a tie. Otherwise what all samples
// share would decide many dimensions, and those would tell no classes apart.
Bytes balanced_positions(std::span<const Counts> features, std::span<const int> flips, Random& random) {
  const std::int64_t count = std::ssize(features), dimensions = std::ssize(flips);
  std::vector<std::vector<std::int64_t>> leads(kHdLevels,
                                               std::vector<std::int64_t>(count));  // of samples below a level
  for (std::int64_t feature = 0; feature < count; ++feature) {
    std::int64_t lead = -std::reduce(features[feature].begin(), features[feature].end());
    for (int level = 0; level < kHdLevels; lead += 2 * features[feature][level++])
      leads[level][feature] = lead;
  }
  Bytes positions = random.bytes(count * dimensions / 8);
  for (std::int64_t d = 0; d < dimensions; ++d) {
    const auto vote = [&](std::int64_t feature) {
      return leads[flips[d]][feature] * (2 * (positions[(feature * dimensions + d) / 8] >> (d % 8) & 1) - 1);
    };
    std::int64_t sum = 0;
    for (std::int64_t feature = 0; feature < count; ++feature) sum += vote(feature);
    for (std::int64_t turn = 0, first = random.below(static_cast<int>(count)); turn < count; ++turn) {
      const std::int64_t feature = (first + turn) % count, changed = sum - 2 * vote(feature);
      if (std::abs(changed) >= std::abs(sum)) continue;
      flip(positions, feature * dimensions + d);
      sum = changed;
    }
  }
  return positions;
}

class Learner {
 public:
  Learner(Classifier& classifier, std::span<const Steps> encoded, std::span<const int> labels)
      : classifier_(classifier),
        encoded_(encoded),
        labels_(labels),
        bundles_(classifier.classes, Bundle(classifier.dimensions)) {
    for (std::size_t sample = 0; sample < encoded.size(); ++sample) vote(sample, labels[sample], 1);
    for (int number = 0; number < classifier.classes; ++number) publish(number);
  }

  // Moves each sample that is wrong, or right by too little, from its rival's bundle to its own.
  // Says whether there was one.
  bool retrain(Random& random) {
    bool changed = false;
    for (const int sample : shuffled_numbers(static_cast<int>(encoded_.size()), random)) {
      std::vector<std::int64_t> distances = distances_of(classifier_, encoded_[sample]);
      const int own = labels_[sample];
      const std::int64_t own_distance = std::exchange(distances[own], INT64_MAX);
      const auto rival = static_cast<int>(std::ranges::min_element(distances) - distances.begin());
      if (distances[rival] - own_distance > kMargin * own_distance) continue;
      changed = true;
      for (const auto& [number, votes] : {std::pair{own, 1}, {rival, -1}}) {
        vote(sample, number, votes);
        publish(number);
      }
    }
    return changed;
  }

 private:
  void vote(std::size_t sample, int number, int votes) {
    for (const Bytes& step : encoded_[sample]) bundles_[number].add(step, votes);
  }
  void publish(std::size_t number) {
    std::ranges::copy(bundles_[number].result(), &classifier_.exemplars[number * classifier_.dimensions / 8]);
  }

  Classifier& classifier_;
  std::span<const Steps> encoded_;
  std::span<const int> labels_;
  std::vector<Bundle> bundles_;
};

}  // namespace

Enrolment enrol(std::span<const Steps> inputs, const Labelling& labelling, const EnrolSettings& settings) {
  Random random(settings.seed, seeding::kHypervectorStream);
  const std::int64_t bytes = settings.dimensions / 8;
  Enrolment made{{settings.dimensions, static_cast<int>(labelling.class_names.size())}};
  Classifier& classifier = made.classifier;
  classifier.class_names = labelling.class_names;
  const std::vector<Counts> counts = count_values(inputs);
  const std::vector<int> flips = flipping_levels(counts, settings.dimensions, random);
  classifier.levels = level_vectors(flips, random);
  classifier.positions = balanced_positions(counts, flips, random);
  classifier.exemplars.resize(classifier.classes * bytes);

  const std::vector<Steps> encoded = encodings(classifier, inputs);
  Learner learner(classifier, encoded, labelling.labels);
  const auto accuracy = [&] { return agreement(nearest_classes(classifier, encoded), labelling.labels); };
  made.bundled_accuracy = made.accuracy = accuracy();
  while (classifier.classes > 1 && made.passes < settings.passes && learner.retrain(random)) ++made.passes;
  if (made.passes > 0) made.accuracy = accuracy();
  return made;
}

void fit_input(Network& network, std::span<const Sample> rows) {
  const std::size_t width = std::get<Floats>(rows.front()).size();
  Floats least = std::get<Floats>(rows.front()), most = least;
  for (const Sample& row : rows) {
    for (std::size_t i = 0; const float value : std::get<Floats>(row)) {
      least[i] = std::min(least[i], value);
      most[i] = std::max(most[i], value);
      ++i;
    }
  }
  network.frame = {{1, 1, static_cast<int>(width)}, 1.0F / 255};
  network.input_scaling.clear();
  for (std::size_t i = 0; i < width; ++i) {
    const float inverse = 1 / (most[i] - least[i]), gain = std::isfinite(inverse) ? inverse : 0;
    network.input_scaling.push_back({gain, -least[i] * gain});
  }
}

}  // namespace hydrate
