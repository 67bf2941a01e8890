// Shares work out over this machine's cores, or over a Slurm job array.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace hydrate {

struct Workers {
  std::optional<int> jobs;  // on this machine, or in each task
  std::optional<int> slurm_tasks;
  std::vector<std::string> sbatch_options;
  std::optional<std::filesystem::path> task;  // where this process is a task: the file with its share

  // `jobs`, or else the cores of the machine, or those that Slurm has given the task.
  int threads() const;
};

// Tasks count from 1.
std::filesystem::path task_file(const std::filesystem::path& folder, int task);

// Runs the command line again in each task, with `--task` and its file, and calls `each_second` until all
// have ended. Gives what sbatch and the tasks have said, for a caller that then finds results missing.
std::string run_job_array(const Workers& workers, const std::vector<std::string>& command_line,
                          const std::filesystem::path& folder, int tasks,
                          const std::function<void()>& each_second);

}  // namespace hydrate
