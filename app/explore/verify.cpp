#include "app/explore/verify.hpp"

#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/explore/figures.hpp"
#include "app/explore/results_files.hpp"
#include "app/explore/results_json.hpp"
#include "model/base/csv_table.hpp"
#include "model/base/each_job.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "testbench/cosim/rtl_sources.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

// It runs in the sweep's folder.
std::vector<std::string> cosim_command(const Sweep& sweep, const ParetoPoint& pareto,
                                       const VerifyOptions& options) {
  std::vector<std::string> command{
      own_program(), "cosim",
      "--json",      "--no-waves",
      "--design",    pareto.point.design_file,
      "--network",   text_of(in_force(sweep.settings_at(pareto.index), "network")),
      "--frames",    fmt::to_string(options.frames)};
  for (const std::string& block : options.rtl_blocks) command.push_back("--rtl=" + block);
  if (options.rtl_folder) command.insert(command.end(), {"--rtl-dir", fs::absolute(*options.rtl_folder)});
  if (options.video) command.push_back(fs::absolute(*options.video));
  return command;
}

Verification verdict_of(const ProcessResult& cosim, const Sweep& sweep) {
  // Its lines of progress come first.
  const std::size_t start = std::min(cosim.output.find("{\n"), cosim.output.size());
  const Json json = Json::parse(cosim.output.substr(start), nullptr, false);
  if (!json.contains("first_mismatches")) {
    const std::size_t message = cosim.output.rfind("hydrate: ");
    const std::string said =
        fmt::format("cosim ended with status {}: {}", cosim.status,
                    trimmed(cosim.output.substr(message == std::string::npos ? 0 : message)));
    if (cosim.status == kToolFailed) throw ToolError(said);
    return {.note = said};
  }

  Verification verification{cosim.status == kSuccess, json.at("compared")};
  if (!verification.passed) {
    verification.note =
        json["first_mismatches"].empty() ? Json("nothing was compared") : json["first_mismatches"][0];
    return verification;
  }
  for (const FigureKind& kind : figure_kinds()) {
    std::string pointer = std::string("/") + kind.name;
    std::ranges::replace(pointer, '.', '/');
    if (kind.source == FigureKind::kSimulation)
      verification.figures[kind.name] = json.at(Json::json_pointer(pointer));
  }
  verification.note = PointRecord{.breaches = broken_limits(sweep.limits, verification.figures)}.reason();
  return verification;
}

std::string inputs_of(const VerifyOptions& options) {
  std::string inputs = identity_of(read_sources(options.rtl_folder));
  if (!options.video) return inputs;
  return inputs + fmt::format("{} {}", fs::file_size(*options.video),
                              fs::last_write_time(*options.video).time_since_epoch().count());
}

}  // namespace

void verify_front(Harvest& found, const Sweep& sweep, const fs::path& folder, const VerifyOptions& options,
                  int jobs, const Progress& progress) {
  std::error_code ignored;  // writing names the cause
  fs::create_directories(folder / kVerifiedFolder, ignored);
  const std::string inputs = inputs_of(options);
  std::mutex mutex;
  std::int64_t done = 0;
  for_each_job(jobs, std::ssize(found.pareto), [&](std::int64_t index) {
    SweepPoint& point = found.pareto[index].point;
    const std::vector<std::string> command = cosim_command(sweep, found.pareto[index], options);
    const fs::path kept =
        folder / kVerifiedFolder /
        (hash_of(inputs + shell_line(command) + read_file(folder / point.design_file)) + ".json");
    if (const Json earlier = Json::parse(fs::exists(kept) ? read_file(kept) : "", nullptr, false);
        earlier.contains("passed")) {
      point.verification = verification_of(earlier);
    } else {
      const Verification verdict = verdict_of(run_process(command, folder), sweep);
      if (verdict.passed) write_file(kept, dumped(verification_json(verdict)));
      point.verification = verdict;
    }
    const std::scoped_lock lock(mutex);
    progress("co-simulating the front", ++done, std::ssize(found.pareto));
  });
}

}  // namespace hydrate
