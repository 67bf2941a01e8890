#include "model/learning/scores.hpp"

#include <algorithm>

#include "model/import/accuracy.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/network/graph.hpp"

namespace hydrate {

std::vector<std::int64_t> distances_of(const Classifier& classifier, const Steps& encoded) {
  std::vector<std::int64_t> distances(classifier.classes);
  for (const Bytes& step : encoded) {
    for (std::size_t number = 0; number < distances.size(); ++number)
      distances[number] +=
          hamming_distance(step, ByteView(classifier.exemplars).subspan(number * step.size(), step.size()));
  }
  return distances;
}

std::vector<int> nearest_classes(const Classifier& classifier, std::span<const Steps> encoded) {
  std::vector<int> classes;
  for (const Steps& steps : encoded) {
    const std::vector<std::int64_t> distances = distances_of(classifier, steps);
    classes.push_back(static_cast<int>(std::ranges::min_element(distances) - distances.begin()));
  }
  return classes;
}

std::vector<int> classes_from(const Network& network, std::vector<Steps> features) {
  if (network.has_classifier()) {
    return nearest_classes(network.classifier,
                           encodings(network.classifier, classifier_inputs(network, std::move(features))));
  }
  std::vector<int> classes(features.size());
  std::ranges::transform(features, classes.begin(), [](const Steps& steps) {
    return static_cast<int>(std::ranges::max_element(steps[0]) - steps[0].begin());
  });
  return classes;
}

std::vector<std::string> class_names_of(const Network& network) {
  std::vector<std::string> names = network.classifier.class_names;
  names.resize(count_classes(network));
  return names;
}

Network part_to_score(Network network) {
  const bool has_names = !std::ranges::all_of(network.classifier.class_names, &std::string::empty);
  return !has_names && !network.own_classifier.empty() ? cnn_alone(std::move(network)) : std::move(network);
}

std::vector<ClassScore> class_scores(const Labelling& labelling, std::span<const int> found) {
  std::vector<ClassScore> scores(labelling.class_names.size());
  for (std::size_t sample = 0; sample < found.size(); ++sample) {
    ++scores[labelling.labels[sample]].samples;
    ++scores[labelling.labels[sample]].taken_for[found[sample]];
    ++scores[found[sample]].chosen;
  }
  return scores;
}

}  // namespace hydrate
