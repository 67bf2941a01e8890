#include "testbench/random/regression.hpp"

#include <algorithm>
#include <mutex>

#include "model/base/each_job.hpp"
#include "model/compiler/folding.hpp"
#include "testbench/cosim/rtl_build.hpp"
#include "testbench/cosim/system.hpp"
#include "testbench/random/case_runner.hpp"
#include "testbench/random/random_design.hpp"
#include "testbench/random/random_stream.hpp"

namespace hydrate {
namespace {

Design hardware_of(std::uint32_t seed) {
  if (!is_stream_seed(seed)) return random_design(seed);
  const Outline stream = random_stream(random_design(seed), seed);
  return folded(stream.design, stream.network);
}

class Regression {
 public:
  Regression(const RegressionPlan& plan, const Progress& progress) : plan_(plan), progress_(progress) {}

  RegressionResult run() {
    constexpr std::int64_t kBatch = 64 * kSeedsPerHardware;
    // Alone, the first finds RTL that does not compile, and builds Verilator's run-time library for the rest.
    build_parts(hardware_of(seed(0)), blocks_of(plan_, seed(0)), plan_.rtl, progress_);
    result_.cases.resize(plan_.cases);
    for (std::int64_t first = 0; first < plan_.cases; first += kBatch) {
      const std::int64_t count = std::min(kBatch, plan_.cases - first);
      compile(modules_of(first, count));
      for_each_job(plan_.jobs, count, [&](std::int64_t index) { add(run_case(plan_, seed(first + index))); });
    }
    return std::move(result_);
  }

 private:
  std::uint32_t seed(std::int64_t index) const {
    return static_cast<std::uint32_t>(plan_.first_seed + index);
  }

  std::vector<RtlModule> modules_of(std::int64_t first, std::int64_t count) const {
    std::vector<RtlModule> modules;
    const auto need = [&](const RtlModule& module) {
      const auto same = [&](const RtlModule& other) {
        return other.top == module.top && other.parameters == module.parameters;
      };
      if (std::ranges::none_of(modules, same)) modules.push_back(module);
    };
    for (std::int64_t index = first; index < first + count; ++index) {
      const Design design = hardware_of(seed(index));
      const std::set<std::string> blocks = blocks_of(plan_, seed(index));
      if (blocks.contains("all")) {
        need(whole_accelerator(design));
        continue;
      }
      if (blocks.contains("bus")) need(interconnect(design));
      for (int engine = 0; engine < design.engines(); ++engine) {
        if (blocks.contains(design.block_name(engine))) need(one_engine(design, engine));
      }
    }
    return modules;
  }

  // Before the cases, so that they find their RTL in the cache and no two compile the same.
  void compile(const std::vector<RtlModule>& modules) {
    std::int64_t done = 0;
    for_each_job(plan_.jobs, std::ssize(modules), [&](std::int64_t index) {
      build_rtl(modules[index], plan_.rtl, no_progress);
      const std::scoped_lock lock(mutex_);
      progress_("compiling RTL modules", ++done, std::ssize(modules));
    });
  }

  void add(const CaseOutcome& outcome) {
    const std::scoped_lock lock(mutex_);
    result_.cases[outcome.result.seed - plan_.first_seed] = outcome.result;
    if (outcome.result.failure.empty()) {
      result_.compared += outcome.report.compared;
      result_.cycles += outcome.report.cycles;
      for (const auto& [name, reached] : outcome.corners) result_.count_corner(name, reached ? 1 : 0);
    } else {
      ++failed_;
    }
    progress_(failed_ == 0 ? "running cases" : "running cases, " + std::to_string(failed_) + " failed",
              ++done_, plan_.cases);
  }

  const RegressionPlan& plan_;
  const Progress& progress_;
  std::mutex mutex_;
  RegressionResult result_;
  std::int64_t done_ = 0;
  std::int64_t failed_ = 0;
};

}  // namespace

std::vector<CaseResult> RegressionResult::failures() const {
  std::vector<CaseResult> failed;
  std::ranges::copy_if(cases, std::back_inserter(failed),
                       [](const CaseResult& result) { return !result.failure.empty(); });
  return failed;
}

std::int64_t RegressionResult::designs() const {
  return cases.back().seed / kSeedsPerHardware - cases.front().seed / kSeedsPerHardware + 1;
}

void RegressionResult::append(const RegressionResult& later) {
  cases.insert(cases.end(), later.cases.begin(), later.cases.end());
  compared += later.compared;
  cycles += later.cycles;
  for (const auto& [name, reached] : later.corners) count_corner(name, reached);
}

void RegressionResult::count_corner(const std::string& name, std::int64_t reached) {
  const auto found = std::ranges::find(corners, name, &decltype(corners)::value_type::first);
  (found != corners.end() ? *found : corners.emplace_back(name, 0)).second += reached;
}

RegressionResult run_regression(const RegressionPlan& plan, const Progress& progress) {
  return Regression(plan, progress).run();
}

}  // namespace hydrate
