#pragma once

#include <cstdint>
#include <functional>

namespace hydrate {

// Runs the tasks on oneDNN's own OpenMP threads, and rethrows the failure of the first that failed. Unlike
// under for_each_task, a matrix product then stays on one thread, so its rounding is the same for any number.
void parallel_for(std::int64_t tasks, const std::function<void(std::int64_t)>& task);

// As OMP_NUM_THREADS allows.
int thread_count();

}  // namespace hydrate
