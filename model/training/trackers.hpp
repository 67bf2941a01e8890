// LSTM units that are built, not learnt. Each pair holds the highest and the lowest value that a feature has
// had in the window, so the next layer sees how far it has ranged. docs/training.md says what that is worth.
#pragma once

#include <span>

#include "model/learning/features.hpp"
#include "model/training/job.hpp"

namespace hydrate::training {

// For that share of the first layer's units, on the features that vary most within a clip. A network of one
// layer has none.
Trackers choose_trackers(const Network& network, std::span<const Steps> features, double share);

// Makes the first two layers whole, from what has been learnt beside the trackers.
void add_trackers(const Network& network, const Trackers& trackers, std::vector<TrainedLayer>& lstm);

}  // namespace hydrate::training
