// LibTorch is large and optional, so it is loaded only to train.
#pragma once

#include "model/training/job.hpp"

namespace hydrate::training {

// Both throw ToolError where it was not built.
void require_component();
Result distil(const Job& job);

}  // namespace hydrate::training
