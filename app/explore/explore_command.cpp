#include "app/explore/explore_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "app/explore/exploration.hpp"
#include "app/explore/explore_output.hpp"
#include "app/explore/results_files.hpp"
#include "app/explore/runners.hpp"
#include "app/summary.hpp"
#include "model/base/files.hpp"
#include "model/power/rtl_digest.hpp"

namespace hydrate {
namespace {

// On how far the figures can be trusted.
void add_caveats(Harvest& found, const Sweep& sweep, const Evaluator& evaluator) {
  std::set<std::string> caveats;
  for (const ParetoPoint& pareto : found.pareto)
    caveats.insert(estimates_note(design_at(sweep, pareto.index)));
  const std::string digest = rtl_digest(data_folder() / "rtl");
  std::vector<std::string> stale;
  for (const auto& [file, technology] : evaluator.technologies()) {
    if (!stale_fits(technology, digest).empty()) stale.push_back(technology.name);
  }
  if (!stale.empty()) {
    caveats.insert(fmt::format(
        "The coefficients of {} are older than the RTL; 'hydrate run' says how to fit them again.",
        fmt::join(stale, ", ")));
  }
  if (found.internal_errors > 0)
    caveats.insert(fmt::format("The simulator itself failed on {} points, which count as infeasible.",
                               found.internal_errors));
  for (const auto& [network, meter] : evaluator.meters()) {
    for (const std::string& note : meter.notes()) caveats.insert(note);
  }
  caveats.erase("");
  found.overview.notes.insert(found.overview.notes.end(), caveats.begin(), caveats.end());
}

ExitStatus status_of(const Harvest& found, bool verifies) {
  const auto failed = [](const ParetoPoint& pareto) {
    return pareto.point.verification && !pareto.point.verification->passed;
  };
  if (verifies && std::ranges::any_of(found.pareto, failed)) return kMismatch;
  if (found.internal_errors > 0) return kOwnFault;
  return verifies && found.pareto.empty() ? kMismatch : kSuccess;
}

}  // namespace

Outcome explore_command(const ExploreOptions& options, const std::vector<std::string>& command_line,
                        bool json, const Progress& progress) {
  const auto began = std::chrono::steady_clock::now();
  const Sweep sweep = open_sweep(options.sweep);
  const Evaluator evaluator(sweep, progress);
  Fingerprint inputs = fingerprint_of(sweep);
  for (const auto& [network, meter] : evaluator.meters()) inputs["the test data"] = meter.digest();
  const Workers& workers = options.workers;
  if (workers.task) {
    run_sweep_task(evaluator, inputs, workers, *workers.task);
    return {};
  }

  check_verify_options(options.verify);
  Journal journal(prepare_folder(options.folder), inputs);
  const std::int64_t budget = std::min<std::int64_t>(sweep.budget, sweep.space());
  journal.check_budget(budget);
  const auto show_progress = [&] {
    if (sweep.is_searched()) return progress("searching; simulations", journal.simulations(), sweep.budget);
    progress("evaluating points", journal.records(), sweep.space());
  };
  const Runners runners{evaluator, journal, workers, show_progress};
  const std::filesystem::path arrays = options.folder / kArraysFolder;
  runners.collect_arrays(arrays);
  const std::int64_t resumed = journal.simulations();
  explore(sweep, journal, [&](const std::vector<PointIndex>& points) {
    workers.slurm_tasks ? runners.run_on_slurm(points, inputs, command_line, arrays)
                        : runners.run_here(points);
  });
  runners.collect_arrays(arrays);

  Harvest found = harvest(sweep, journal);
  found.overview.network_digests = network_digests(sweep, inputs);
  add_caveats(found, sweep, evaluator);
  if (options.verify.wanted && found.pareto.empty())
    found.overview.notes.emplace_back("The front is empty, so --verify compared nothing.");
  recall_verifications(found, options.folder);
  journal.finish(budget);
  write_results(options.folder, sweep, journal, found);
  if (options.verify.wanted) {
    verify_front(found, sweep, options.folder, options.verify, workers.threads(), progress);
    write_results(options.folder, sweep, journal, found);
  }
  const ExploreOutput output{found,
                             options.folder,
                             resumed,
                             journal.damaged_lines(),
                             std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(),
                             sweep.bases.size() > 1,
                             options.verify.wanted};
  return {json ? explore_json(output) : explore_text(output), status_of(found, options.verify.wanted)};
}

}  // namespace hydrate
