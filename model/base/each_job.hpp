#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <vector>

namespace hydrate {

// Runs tasks 0 to `tasks` - 1 on `jobs` threads. Starts no further task once one has thrown.
inline void for_each_job(int jobs, std::int64_t tasks, const std::function<void(std::int64_t)>& task) {
  std::atomic<std::int64_t> next = 0;
  const auto work = [&] {
    try {
      for (std::int64_t index = next++; index < tasks; index = next++) task(index);
    } catch (...) {
      next = tasks;
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min<std::int64_t>(jobs, tasks));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
}

}  // namespace hydrate
