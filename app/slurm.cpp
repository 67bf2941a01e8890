#include "app/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <thread>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTaskPrefix = "task-";
constexpr const char* kScript = "array.sh";

std::string array_script(const std::vector<std::string>& command_line, const fs::path& folder) {
  return fmt::format(
      "#!/bin/sh\ncd {} && exec {}\"$SLURM_ARRAY_TASK_ID\" {}\n", shell_line({fs::current_path()}),
      shell_line({own_program(), command_line.at(1), "--task", fs::absolute(folder) / kTaskPrefix}),
      shell_line({command_line.begin() + 2, command_line.end()}));
}

// Slurm reads the whole path as a pattern, in which a backslash has no escape.
std::string log_pattern(const fs::path& folder) {
  std::string pattern;
  for (const char letter : (fs::absolute(folder) / kTaskPrefix).string()) {
    if (letter == '\\')
      refuse("{}: Slurm cannot write to a path with a backslash; choose another --out", folder.string());
    pattern.append(letter == '%' ? 2 : 1, letter);
  }
  return pattern + "%a.log";
}

// The last words of the first few tasks that had any.
std::string task_logs(const fs::path& folder, int tasks) {
  constexpr std::size_t kEach = 500;
  constexpr std::size_t kAll = 1500;
  std::string logs;
  for (int task = 1; task <= tasks && logs.size() < kAll; ++task) {
    const fs::path log = task_file(folder, task) += ".log";
    const std::string text = fs::exists(log) ? trimmed(read_file(log)) : "";
    if (!text.empty())
      logs += fmt::format("\nTask {}: {}", task, text.substr(text.size() - std::min(text.size(), kEach)));
  }
  return logs;
}

}  // namespace

int Workers::threads() const {
  if (jobs) return *jobs;
  if (!task) return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  const char* given = std::getenv("SLURM_CPUS_PER_TASK");
  return static_cast<int>(decimal_number(given ? given : "").value_or(1));
}

fs::path task_file(const fs::path& folder, int task) { return folder / (kTaskPrefix + std::to_string(task)); }

std::string run_job_array(const Workers& workers, const std::vector<std::string>& command_line,
                          const fs::path& folder, int tasks, const std::function<void()>& each_second) {
  write_file(folder / kScript, array_script(command_line, folder));
  // Of two options the later holds, so the user's stand between our defaults and what we rely on.
  std::vector<std::string> command{"sbatch", "--job-name=hydrate-" + command_line.at(1)};
  if (workers.jobs) command.push_back(fmt::format("--cpus-per-task={}", *workers.jobs));
  command.insert(command.end(), workers.sbatch_options.begin(), workers.sbatch_options.end());
  command.insert(command.end(),
                 {"--wait", fmt::format("--array=1-{}", tasks), "--output=" + log_pattern(folder), kScript});

  auto waiting = std::async(std::launch::async, [&] { return run_process(command, folder); });
  while (waiting.wait_for(std::chrono::seconds(1)) != std::future_status::ready) each_second();
  const ProcessResult sbatch = waiting.get();
  return fmt::format("sbatch ended with status {}: {}{}", sbatch.status, trimmed(sbatch.output),
                     task_logs(folder, tasks));
}

}  // namespace hydrate
