#include "model/import/parallel.hpp"

#include <omp.h>

#include <exception>
#include <vector>

namespace hydrate {

void parallel_for(std::int64_t tasks, const std::function<void(std::int64_t)>& task) {
  std::vector<std::exception_ptr> failures(tasks);
#pragma omp parallel for schedule(dynamic)
  for (std::int64_t i = 0; i < tasks; ++i) {
    try {
      task(i);
    } catch (...) {
      failures[i] = std::current_exception();
    }
  }
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

int thread_count() { return omp_get_max_threads(); }

}  // namespace hydrate
