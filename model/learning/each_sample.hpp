#pragma once

#include <algorithm>
#include <functional>

#include "model/base/progress.hpp"
#include "model/import/parallel.hpp"

namespace hydrate {

// On all cores, in batches between which it tells of its progress.
inline void for_each_sample(std::int64_t count, std::string_view task, const Progress& progress,
                            const std::function<void(std::int64_t)>& work) {
  constexpr std::int64_t kBatches = 25, kSmallestBatch = 32;
  const std::int64_t batch = std::max(kSmallestBatch, count / kBatches);
  for (std::int64_t first = 0; first < count; first += batch) {
    const std::int64_t size = std::min(batch, count - first);
    parallel_for(size, [&](std::int64_t index) { work(first + index); });
    progress(task, first + size, count);
  }
}

}  // namespace hydrate
