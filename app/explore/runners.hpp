// Evaluates points into a journal: on this machine's cores, or as Slurm job arrays.
#pragma once

#include "app/explore/journal.hpp"
#include "app/slurm.hpp"

namespace hydrate {

struct Runners {
  const Evaluator& evaluator;
  Journal& journal;
  const Workers& workers;
  std::function<void()> on_progress;

  void run_here(const std::vector<PointIndex>& points) const;

  // Each array has a folder in `parent`, with a list of points and a journal for each task.
  void run_on_slurm(const std::vector<PointIndex>& points, const Fingerprint& inputs,
                    const std::vector<std::string>& command_line, const std::filesystem::path& parent) const;

  // Takes what the tasks of an interrupted run have left. Those that still run see their lists gone, and
  // stop. Whatever else is in `parent` stays.
  void collect_arrays(const std::filesystem::path& parent) const;
};

// What a task of an array does.
void run_sweep_task(const Evaluator& evaluator, const Fingerprint& inputs, const Workers& workers,
                    const std::filesystem::path& task);

}  // namespace hydrate
