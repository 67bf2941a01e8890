#include "app/random_command.hpp"

#include <regex>

#include "app/json.hpp"
#include "app/random_junit.hpp"
#include "app/random_slurm.hpp"
#include "app/table.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"

namespace hydrate {
namespace {

constexpr std::int64_t kSeeds = std::int64_t{1} << 32;

// A shard is a run of consecutive seeds, so that it compiles only its own share of the designs.
void choose_seeds(const RandomOptions& options, RegressionPlan& plan) {
  const std::int64_t cases = options.cases.value_or(0);
  if (options.seed + cases > kSeeds)
    refuse("--random {} from --seed {} passes the last seed, {}", cases, options.seed, kSeeds - 1);
  std::smatch match;
  const bool well_formed = std::regex_match(options.shard, match, std::regex(R"((\d{1,9})/(\d{1,9}))"));
  const std::int64_t shard = well_formed ? std::stoll(match.str(1)) : 0;
  const std::int64_t shards = well_formed ? std::stoll(match.str(2)) : 0;
  if (shard < 1 || shard > shards) refuse("--shard must be I/N with I from 1 to N, not '{}'", options.shard);
  if (shards > cases) refuse("--shard {} asks for more shards than the {} cases", options.shard, cases);
  const std::int64_t before = cases * (shard - 1) / shards;
  plan.first_seed = static_cast<std::uint32_t>(options.seed + before);
  plan.cases = cases * shard / shards - before;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string as_text(const RegressionResult& result) {
  Table corners{1, {"Corner", "cases"}};
  for (const auto& [name, cases] : result.corners) corners.rows.push_back({name, grouped(cases)});
  std::string text = corners.rows.empty() ? "" : corners.text() + '\n';
  const std::vector<CaseResult> failures = result.failures();
  for (const CaseResult& failed : failures) {
    text += fmt::format("Seed {} FAILED: {}\n  Again, with a waveform: {}\n", failed.seed,
                        printable_lines(failed.failure), printable(shell_line({failed.folder / "run.sh"})));
  }
  return text + fmt::format("Random co-simulation {}: {} in {} on {} (seeds {} to {}); {} over {} passed\n",
                            failures.empty() ? "passed" : "FAILED", counted(std::ssize(failures), "failure"),
                            counted(std::ssize(result.cases), "case"), counted(result.designs(), "design"),
                            result.cases.front().seed, result.cases.back().seed,
                            counted(result.compared, "comparison"), counted(result.cycles, "cycle"));
}

std::string as_json(const RegressionResult& result) {
  Json json{{"version", HYDRATE_VERSION},   {"first_seed", result.cases.front().seed},
            {"cases", result.cases.size()}, {"designs", result.designs()},
            {"compared", result.compared},  {"cycles", result.cycles},
            {"corners", Json::object()},    {"failures", Json::array()}};
  for (const auto& [name, cases] : result.corners) json["corners"][name] = cases;
  for (const auto& [seed, seconds, failure, folder] : result.failures())
    json["failures"].push_back({{"seed", seed}, {"failure", failure}, {"folder", folder.string()}});
  return dumped(json);
}

}  // namespace

Outcome random_command(const RandomOptions& options, const RunOptions& run, bool json,
                       const Progress& progress) {
  RegressionPlan plan{.program = own_program(),
                      .jobs = options.workers.threads(),
                      .timeout = std::chrono::seconds(options.timeout_s),
                      .rtl_blocks = {run.rtl_blocks.begin(), run.rtl_blocks.end()},
                      .rtl = run.rtl,
                      .check = run.check,
                      .failures = run.folder.value_or("hydrate-failures")};
  if (options.workers.task) {
    run_regression_task(plan, *options.workers.task, progress);
    return {};
  }
  choose_seeds(options, plan);
  // A bad path is refused before the long run, and no earlier run's report outlives an error.
  if (options.junit) write_file(*options.junit, "");
  if (run.rtl.coverage) const ScratchFolder writable(*run.rtl.coverage);

  const RegressionResult result =
      options.workers.slurm_tasks ? run_regression_on_slurm(plan, options.workers, run.command_line, progress)
                                  : run_regression(plan, progress);
  if (options.junit) write_file(*options.junit, junit_xml(result));
  return {json ? as_json(result) : as_text(result), result.failures().empty() ? kSuccess : kMismatch};
}

}  // namespace hydrate
