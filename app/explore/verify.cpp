#include "app/explore/verify.hpp"

#include <fmt/format.h>

#include <fstream>

#include "app/commands.hpp"
#include "app/explore/figures.hpp"
#include "app/explore/results_files.hpp"
#include "app/explore/results_json.hpp"
#include "model/base/digest.hpp"
#include "model/base/each_job.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/media/clips.hpp"
#include "model/network/samples.hpp"
#include "testbench/cosim/rtl_sources.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

// It runs in the sweep's folder.
std::vector<std::string> cosim_command(const Sweep& sweep, const ParetoPoint& pareto,
                                       const VerifyOptions& options) {
  std::vector<std::string> command = sweep.network_options(pareto.index);
  command.insert(command.begin(),
                 {own_program(), "cosim", "--json", "--no-waves", "--design", pareto.point.design_file});
  command.insert(command.end(), {"--frames", fmt::to_string(options.frames)});
  for (const std::string& block : options.rtl_blocks) command.push_back("--rtl=" + block);
  if (options.rtl_folder) command.insert(command.end(), {"--rtl-dir", fs::absolute(*options.rtl_folder)});
  if (options.video) command.push_back(fs::absolute(*options.video));
  return command;
}

std::string inputs_of(const VerifyOptions& options) {
  std::string inputs = identity_of(read_sources(options.rtl_folder));
  if (!options.video) return inputs;
  return inputs + fmt::format("{} {}", fs::file_size(*options.video),
                              fs::last_write_time(*options.video).time_since_epoch().count());
}

// By the point's index, since its row changes with the budget.
fs::path kept_file(const fs::path& folder, const ParetoPoint& pareto) {
  return folder / kVerifiedFolder / fmt::format("index-{}.json", pareto.index);
}

struct KeptVerdict {
  std::string inputs;  // a hash
  Verification verification;
};

std::optional<KeptVerdict> kept_verdict(const fs::path& file) {
  try {
    const Json json = Json::parse(std::ifstream(file));
    return KeptVerdict{json.at("inputs"), verification_of(json)};
  } catch (const Json::exception&) {  // absent or damaged
    return std::nullopt;
  }
}

std::string last_words(const ProcessResult& cosim) {
  const std::size_t message = cosim.output.rfind("hydrate: ");
  std::string words = cosim.output.substr(message == std::string::npos ? 0 : message);
  words.erase(words.find_last_not_of(" \n") + 1);
  return fmt::format("cosim ended with status {}{}{}", cosim.status, words.empty() ? "" : ": ", words);
}

}  // namespace

void check_verify_options(const VerifyOptions& options) {
  constexpr int kAnySize = 32;
  if (options.rtl_folder) read_sources(options.rtl_folder);
  if (!options.video || names_a_table(*options.video)) return;
  if (is_live(*options.video))
    refuse("{}: is played for each point, so it must be a file", options.video->string());
  const auto video = open_video(*options.video, kAnySize, kAnySize);
  for (int frame = 0; frame < options.frames && video->next();) ++frame;
}

Verification verification_by(const ProcessResult& cosim, const std::vector<FigureLimit>& limits) {
  if (cosim.status == kBadInput) return {.note = last_words(cosim)};
  if (cosim.status == kToolFailed || cosim.status > kOwnFault) throw ToolError(last_words(cosim));
  // Its lines of progress come first.
  const std::size_t start = std::min(cosim.output.find("{\n"), cosim.output.size());
  const Json json = Json::parse(cosim.output.substr(start), nullptr, false);
  if (cosim.status == kOwnFault || !json.contains("first_mismatches"))
    throw std::logic_error(last_words(cosim));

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
  verification.note = PointRecord{.breaches = broken_limits(limits, verification.figures)}.reason();
  return verification;
}

void recall_verifications(Harvest& found, const fs::path& folder) {
  for (ParetoPoint& pareto : found.pareto) {
    if (const auto kept = kept_verdict(kept_file(folder, pareto)))
      pareto.point.verification = kept->verification;
  }
}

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
    const fs::path file = kept_file(folder, found.pareto[index]);
    const std::string hash = hash_of(inputs + shell_line(command) + read_file(folder / point.design_file));
    if (const auto kept = kept_verdict(file); kept && kept->inputs == hash && kept->verification.passed) {
      point.verification = kept->verification;
    } else {
      const Verification verdict = verification_by(run_process(command, folder), sweep.limits);
      Json json = verification_json(verdict);
      json["inputs"] = hash;
      write_file(file, dumped(json));
      point.verification = verdict;
    }
    const std::scoped_lock lock(mutex);
    progress("co-simulating the front", ++done, std::ssize(found.pareto));
  });
}

}  // namespace hydrate
