#include "testbench/random/case_runner.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "testbench/random/random_design.hpp"
#include "testbench/random/random_stream.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words command_for(const RegressionPlan& plan, std::uint32_t seed, const Words& arguments) {
  Words command{plan.program, "cosim"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  command.insert(command.end(), {"--rtl", fmt::format("{}", fmt::join(blocks_of(plan, seed), ","))});
  if (plan.rtl.folder) command.insert(command.end(), {"--rtl-dir", fs::absolute(*plan.rtl.folder)});
  if (plan.check != Check::kCycles)
    command.insert(command.end(), {"--check", plan.check == Check::kValues ? "values" : "transactions"});
  return command;
}

// Empty for a pass.
std::string judge(const RegressionPlan& plan, const RandomCase& drawn, const LimitedResult& child,
                  CaseReport& report) {
  constexpr int kSignalled = 128;
  if (child.timed_out) return fmt::format("no verdict within {} s", plan.timeout.count());
  if (child.status > kSignalled) return fmt::format("crashed: {}", strsignal(child.status - kSignalled));
  const auto json = nlohmann::json::parse(child.output, nullptr, false);
  if (!json.contains("first_mismatches")) {
    const std::string errors = child.errors.substr(0, child.errors.find_last_not_of('\n') + 1);
    return fmt::format("ended with status {}: {}", child.status, errors);
  }
  if (!json["first_mismatches"].empty()) return json["first_mismatches"][0];
  if (child.status != 0) return fmt::format("ended with status {}, and named no mismatch", child.status);

  report = {json.at("compared"), json.at("rtl_cycles"), json.at("dropped_frames"),
            !json.at("faults").empty()};
  report.mixed = !blocks_of(plan, drawn.seed).contains("all");
  for (const auto& result : json.at("results"))
    report.tied_for_best |= result.value("distance", -2) == result.value("second_distance", -1);
  // Both sides could overlook a fault alike.
  if (report.reported_a_fault == drawn.faults.on_both_sides()) return "";
  return report.reported_a_fault ? "a fault was reported, and none was injected"
                                 : "the fault went unreported";
}

fs::path keep_files(const RegressionPlan& plan, const CaseResult& result, const fs::path& scratch) {
  write_file(scratch / "failure.txt", result.failure + '\n');
  fs::path folder = plan.folder_of(result.seed);
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error)
    fs::copy(scratch, folder, fs::copy_options::overwrite_existing | fs::copy_options::recursive, error);
  if (error) refuse("{}: cannot be written: {}", folder.string(), error.message());
  return folder;
}

void attempt(const RegressionPlan& plan, const fs::path& folder, CaseOutcome& outcome) {
  RandomCase drawn = random_case(outcome.result.seed);
  std::exception_ptr model_failure;  // the files are still wanted, to repeat it
  try {
    if (plan.check == Check::kCycles) add_disturbances(drawn);
  } catch (const std::exception&) {
    model_failure = std::current_exception();
  }
  Words command = command_for(plan, drawn.seed, write_case(drawn, folder));
  write_file(folder / "run.sh", fmt::format("#!/bin/sh\ncd \"$(dirname \"$0\")\" && exec {} --out . \"$@\"\n",
                                            shell_line(command)));
  fs::permissions(folder / "run.sh", fs::perms::owner_exec, fs::perm_options::add);
  if (model_failure) std::rethrow_exception(model_failure);

  command.insert(command.end(), {"--no-waves", "--json"});
  if (plan.rtl.coverage) command.insert(command.end(), {"--coverage", fs::absolute(*plan.rtl.coverage)});
  const LimitedResult child = run_limited(command, folder, plan.timeout);
  write_file(folder / "output.txt", child.output + child.errors);
  outcome.result.failure = judge(plan, drawn, child, outcome.report);
  if (outcome.result.failure.empty()) outcome.corners = corners_of(drawn, outcome.report);
}

}  // namespace

std::set<std::string> blocks_of(const RegressionPlan& plan, std::uint32_t seed) {
  std::set<std::string> blocks = plan.rtl_blocks.empty() ? random_mix(seed) : plan.rtl_blocks;
  if (!is_stream_seed(seed) || blocks.contains("all")) return blocks;
  std::erase_if(blocks, [](const std::string& block) { return block != "bus" && block != "nnpe"; });
  return blocks.empty() ? std::set<std::string>{"nnpe"} : blocks;
}

CaseOutcome run_case(const RegressionPlan& plan, std::uint32_t seed) {
  const auto began = std::chrono::steady_clock::now();
  const ScratchFolder scratch;
  CaseOutcome outcome{{seed}};
  CaseResult& result = outcome.result;
  try {
    attempt(plan, scratch.path(), outcome);
  } catch (const ToolError&) {
    throw;
  } catch (const std::exception& error) {
    result.failure = fmt::format("could not be run: {}", error.what());
  }
  if (!result.failure.empty()) result.folder = keep_files(plan, result, scratch.path());
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return outcome;
}

}  // namespace hydrate
