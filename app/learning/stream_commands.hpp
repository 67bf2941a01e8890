// What train and eval do for the networks of streams.
#pragma once

#include "app/learning/commands.hpp"

namespace hydrate {

// From the sizes of the network, for the design's lanes and bits.
Outcome train_stream(const SharedOptions& shared, const LearningOptions& options, const Design& design,
                     const Progress& progress);

Outcome eval_forecaster(const SharedOptions& shared, const LearningOptions& options, const Design& design,
                        Network network, const Progress& progress);

// Refuses any of these options that was given.
void refuse_options(const LearningOptions& options, std::initializer_list<const char*> names,
                    const char* subject);

}  // namespace hydrate
