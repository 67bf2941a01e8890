#pragma once

#include <span>
#include <vector>

#include "model/base/progress.hpp"
#include "model/import/data_set.hpp"
#include "model/import/float_network.hpp"

namespace hydrate {

// It has no HD classifier, and its last tensor has a value for each of several classes.
bool scores_classes(const Network& network);

// Refuses a network whose class is neither the HD classifier's nor its largest score's.
int count_classes(const Network& network);

// Each sample's class. Of equal scores the lowest class wins. The network has no HD classifier.
std::vector<int> classify(const Network& network, const DataSet& data,
                          const Progress& progress = no_progress);
std::vector<int> classify(const FloatNetwork& network, const DataSet& data,
                          const Progress& progress = no_progress);

// The share of the places in which they agree.
double agreement(std::span<const int> a, std::span<const int> b);

}  // namespace hydrate
