// LibTorch is large and optional, so it is loaded only to train.
#pragma once

#include "model/base/progress.hpp"
#include "model/training/job.hpp"

namespace hydrate::training {

// All throw ToolError where it was not built.
void require_component();
Result learn(const Job& job);
ChainResult learn(const ChainJob& job);
ForecastResult learn(const ForecastJob& job);

// Fills in the batch and the epochs, where the settings leave them open. Only the same settings and
// `subject`, which stands for all else that the training depends on, resume from its checkpoint.
Plan plan_for(Settings settings, int usual_batch, int usual_epochs, std::int64_t examples,
              const std::string& subject, const Progress& progress);

}  // namespace hydrate::training
