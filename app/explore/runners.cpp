#include "app/explore/runners.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iterator>
#include <sstream>

#include "model/base/each_job.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJournalExtension = ".jsonl";

fs::path journal_of(fs::path task) { return task += kJournalExtension; }

// Most of a large space may need no simulation, and so no task.
std::vector<PointIndex> screened(const Runners& runners, const std::vector<PointIndex>& points) {
  std::mutex mutex;
  std::vector<PointIndex> left;
  for_each_job(runners.workers.threads(), std::ssize(points), [&](std::int64_t index) {
    const auto record = runners.evaluator.screen(points[index]);
    const std::scoped_lock lock(mutex);
    if (!record) return left.push_back(points[index]);
    runners.journal.add(*record);
    runners.on_progress();
  });
  return left;
}

}  // namespace

void Runners::run_here(const std::vector<PointIndex>& points) const {
  std::mutex mutex;
  for_each_job(workers.threads(), std::ssize(points), [&](std::int64_t index) {
    const PointRecord record = evaluator.evaluate(points[index]);
    const std::scoped_lock lock(mutex);
    journal.add(record);
    on_progress();
  });
}

void Runners::run_on_slurm(const std::vector<PointIndex>& points, const Fingerprint& inputs,
                           const std::vector<std::string>& command_line, const fs::path& parent) const {
  const std::vector<PointIndex> left = screened(*this, points);
  if (left.empty()) return;
  const ScratchFolder folder(parent);
  const int tasks =
      static_cast<int>(std::min<std::int64_t>(workers.slurm_tasks.value_or(1), std::ssize(left)));
  for (int task = 1; task <= tasks; ++task) {
    std::string list;  // dealt in turn, since neighbours take about as long
    for (std::size_t index = task - 1; index < left.size(); index += tasks)
      list += fmt::format("{}\n", left[index]);
    write_file(task_file(folder.path(), task), list);
    // Its header makes a task refuse if it sees another program or other files than we do.
    const Journal begun(journal_of(task_file(folder.path(), task)), inputs);
  }

  std::vector<std::int64_t> offsets(tasks);
  const auto collect = [&] {
    for (int task = 1; task <= tasks; ++task)
      journal.absorb(journal_of(task_file(folder.path(), task)), offsets[task - 1]);
    on_progress();
  };
  const std::string said = run_job_array(workers, command_line, folder.path(), tasks, collect);
  collect();
  const auto missing = std::ranges::count_if(left, [&](PointIndex point) { return !journal.has(point); });
  if (missing > 0) {
    throw ToolError(fmt::format("Slurm's tasks left {} of {} points undone; the same command resumes. {}",
                                missing, left.size(), said));
  }
}

void Runners::collect_arrays(const fs::path& parent) const {
  std::error_code ignored;  // mostly there is none
  bool is_used = workers.slurm_tasks.has_value();
  for (const auto& array : fs::directory_iterator(parent, ignored)) {
    if (!array.path().filename().string().starts_with("hydrate-")) continue;
    bool is_ours = false;
    for (const auto& file : fs::directory_iterator(array, ignored)) {
      if (file.path().extension() != kJournalExtension ||
          !fs::exists(fs::path(file).replace_extension(), ignored))
        continue;
      std::int64_t offset = 0;
      journal.absorb(file, offset);
      is_ours |= offset > 0;  // it has this sweep's header
    }
    if (!is_ours) continue;
    fs::remove_all(array, ignored);
    is_used = true;
  }
  if (is_used) rmdir(parent.c_str());  // only if it is an empty folder
}

void run_sweep_task(const Evaluator& evaluator, const Fingerprint& inputs, const Workers& workers,
                    const fs::path& task) {
  std::istringstream list(read_file(task));
  std::vector<PointIndex> points{std::istream_iterator<PointIndex>(list), {}};
  Journal journal(journal_of(task), inputs);
  std::erase_if(points, [&](PointIndex point) { return journal.has(point); });  // Slurm may requeue a task
  const auto check_wanted = [&] {
    if (!fs::exists(task)) refuse("{}: a later run has taken over this task's points", task.string());
  };
  Runners{evaluator, journal, workers, check_wanted}.run_here(points);
}

}  // namespace hydrate
