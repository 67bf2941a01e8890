#include "model/kernels/parallel.hpp"

#include <omp.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

namespace hydrate {

void for_each_task(int count, const std::function<void(int)>& task) {
  // Tasks come from one counter, because TBB may not let a caller on a coroutine's stack steal work.
  std::atomic<int> next = 0;
  const auto drain = [&](int /*thread*/) {
    for (int index = next++; index < count; index = next++) task(index);
  };
  const int threads = omp_in_parallel() != 0 ? 1 : std::min(count, omp_get_max_threads());
  if (threads <= 1) return drain(0);
  tbb::parallel_for(0, threads, drain, tbb::simple_partitioner());
}

}  // namespace hydrate
