#include "app/random_slurm.hpp"

#include <sstream>

#include "app/json.hpp"
#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "testbench/cosim/rtl_sources.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

struct SeedShare {
  std::uint32_t first_seed = 0;
  std::int64_t cases = 0;

  fs::path results(const fs::path& folder) const { return folder / fmt::format("from-{}.json", first_seed); }
};

// These files need no version, since the name of their folder depends on the program.
void save_share(const fs::path& file, const RegressionResult& result) {
  Json json{{"compared", result.compared}, {"cycles", result.cycles}, {"corners", result.corners}};
  for (const auto& [seed, seconds, failure, folder] : result.cases)
    json["cases"].push_back({{"seed", seed}, {"seconds", seconds}, {"failure", failure}});
  write_file(file, dumped(json));
}

RegressionResult load_share(const fs::path& file, const RegressionPlan& plan) {
  try {
    const Json json = Json::parse(read_file(file));
    RegressionResult result{
        .compared = json.at("compared"), .cycles = json.at("cycles"), .corners = json.at("corners")};
    for (const Json& each : json.at("cases")) {
      CaseResult& added =
          result.cases.emplace_back(CaseResult{each.at("seed"), each.at("seconds"), each.at("failure")});
      if (!added.failure.empty()) added.folder = plan.folder_of(added.seed);
    }
    return result;
  } catch (const Json::exception& error) {
    refuse("{}: is damaged; remove it, and its cases run again: {}", file.string(), error.what());
  }
}

}  // namespace

RegressionResult run_regression_on_slurm(const RegressionPlan& plan, const Workers& workers,
                                         const std::vector<std::string>& command_line,
                                         const Progress& progress) {
  const std::string inputs =
      shell_line(command_line) + hash_of_file(plan.program) + identity_of(read_sources(plan.rtl.folder));
  const fs::path folder = plan.failures / ("slurm-" + hash_of(inputs));
  const bool had_parent = fs::exists(plan.failures);
  std::error_code ignored;  // writing names the cause
  fs::create_directories(folder, ignored);

  const std::int64_t count = std::min<std::int64_t>(workers.slurm_tasks.value_or(1), plan.cases);
  std::vector<SeedShare> shares;
  int tasks = 0;
  for (std::int64_t index = 0; index < count; ++index) {
    const std::int64_t before = plan.cases * index / count;
    const SeedShare share{static_cast<std::uint32_t>(plan.first_seed + before),
                          plan.cases * (index + 1) / count - before};
    shares.push_back(share);
    if (!fs::exists(share.results(folder)))
      write_file(task_file(folder, ++tasks), fmt::format("{} {}\n", share.first_seed, share.cases));
  }
  const auto finished = [&] {
    return std::ranges::count_if(shares,
                                 [&](const SeedShare& share) { return fs::exists(share.results(folder)); });
  };
  if (tasks > 0) {
    const std::string said = run_job_array(workers, command_line, folder, tasks,
                                           [&] { progress("waiting for Slurm's tasks", finished(), count); });
    if (finished() < count) {
      throw ToolError(fmt::format("{} of {} tasks left no results; the same command runs those again. {}",
                                  count - finished(), count, said));
    }
  }

  RegressionResult result;
  for (const SeedShare& share : shares) result.append(load_share(share.results(folder), plan));
  fs::remove_all(folder, ignored);
  if (!had_parent) fs::remove(plan.failures, ignored);  // only if it is empty
  return result;
}

void run_regression_task(RegressionPlan plan, const fs::path& task, const Progress& progress) {
  SeedShare share;
  if (!(std::istringstream(read_file(task)) >> share.first_seed >> share.cases) || share.cases < 1)
    refuse("{}: not a task's share of the seeds", task.string());
  plan.first_seed = share.first_seed;
  plan.cases = share.cases;
  save_share(share.results(task.parent_path()), run_regression(plan, progress));
}

}  // namespace hydrate
