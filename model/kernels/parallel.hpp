#pragma once

#include <functional>

namespace hydrate {

// Calls task(0) to task(count - 1), in any order, on as many threads as OMP_NUM_THREADS allows.
// An OpenMP loop would wait for every thread, even one that another program keeps off its core; here
// the caller does all the work that no other thread has started.
void for_each_task(int count, const std::function<void(int)>& task);

}  // namespace hydrate
