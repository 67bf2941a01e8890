// Each sample's class, and how often it is right.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/learning/features.hpp"

namespace hydrate {

// To each exemplar, summed over the steps.
std::vector<std::int64_t> distances_of(const Classifier& classifier, const Steps& encoded);

// Of equal distances the lower class wins.
std::vector<int> nearest_classes(const Classifier& classifier, std::span<const Steps> encoded);

// By the rest of the network. Without an HD classifier it is the largest output's place.
std::vector<int> classes_from(const Network& network, std::vector<Steps> features);

// A name for each class that the network can give, empty where it has none.
std::vector<std::string> class_names_of(const Network& network);

// Its classes come from seeded values.
inline bool is_untaught(const Network& network) {
  return (network.has_classifier() ? network.origin.exemplars : network.origin.cnn) == kSeeded;
}

// The network, or for a video pipeline without named classes its CNN with its own classifier, if it has one.
Network part_to_score(Network network);

struct ClassScore {
  std::int64_t samples = 0;
  std::int64_t chosen = 0;                // for any sample
  std::map<int, std::int64_t> taken_for;  // its samples' classes
};
std::vector<ClassScore> class_scores(const Labelling& labelling, std::span<const int> found);

}  // namespace hydrate
