#pragma once

#include <span>
#include <vector>

#include "model/base/progress.hpp"
#include "model/import/data_set.hpp"

namespace hydrate {

// Those of the HD classifier, or else the last tensor's values. Refuses a network with fewer than two.
int count_classes(const Network& network);

// Each sample's class. Of equal scores the lowest class wins. The network is no video pipeline.
std::vector<int> classify(const Network& network, const DataSet& data,
                          const Progress& progress = no_progress);
std::vector<int> classify(const FloatNetwork& network, const DataSet& data,
                          const Progress& progress = no_progress);

// The share of the places in which they agree.
double agreement(std::span<const int> a, std::span<const int> b);

// The share of the data's numbers that lie beyond the range of the network's input.
double share_clipped(const Network& network, const DataSet& data);

}  // namespace hydrate
