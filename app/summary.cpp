#include "app/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "model/base/files.hpp"
#include "model/power/rtl_digest.hpp"

namespace hydrate {
namespace {

// Sums those of some of the run's own tasks that `includes` picks.
template <typename Predicate>
Work work_of(const std::string& name, const Summary& summary, const Measurement& run,
             std::span<const TaskActivity> tasks, Predicate includes) {
  const Design& design = summary.design;
  Activity sum;
  double energy_mj = 0;
  double lane_cycles = 0, real_ops = 0;
  for (const TaskActivity& task : tasks) {
    if (!includes(task)) continue;
    const Activity& activity = task.activity;
    sum += activity;
    energy_mj += summary.power.task_mj[&task - run.tasks.data()];
    real_ops += static_cast<double>(activity.lane_ops) * task.real_weights;
    lane_cycles +=
        static_cast<double>(activity.busy_cycles + activity.stall_cycles()) * lanes_of(design, task.engine);
  }

  const auto frames = static_cast<double>(run.frames);
  Work work{
      .name = name,
      .busy_cycles = sum.busy_cycles / frames,
      .stalls = {sum.descriptor_stalls / frames, sum.load_stalls / frames, sum.parameter_stalls / frames,
                 sum.pipeline_stalls / frames, sum.store_stalls / frames},
      .dram_bytes = (sum.read_beats + sum.write_beats) * design.bus_bytes() / frames,
      .energy_mj = energy_mj};
  if (sum.lane_ops > 0) work.lane_utilisation = real_ops * design.lane.cycles_per_step / lane_cycles;
  return work;
}

void add_latencies(Summary& summary, const Measurement& run) {
  double sum = 0;
  Cycle worst = 0;
  for (const FrameResult& result : run.results) {
    sum += result.latency;
    worst = std::max(worst, result.latency);
  }
  summary.latency_ms = summary.design.milliseconds(sum / run.results.size());
  summary.worst_latency_ms = summary.design.milliseconds(worst);
}

}  // namespace

double Work::stall_cycles() const { return std::accumulate(stalls.begin(), stalls.end(), 0.0); }

double Summary::dram_bytes() const {
  double bytes = 0;
  for (const Work& engine : engines) bytes += engine.dram_bytes;
  return bytes;
}

double Summary::memory_load() const { return dram_bytes() * fps() / 1e9 / memory_gb_s(design); }

const Work& Summary::block(const std::string& name) const {
  return blocks.at(std::find_if(blocks.begin(), blocks.end(), [&](auto& b) { return b.name == name; }) -
                   blocks.begin());
}

Summary summarise(const Design& stated, const Technology& technology, const Measurement& measurement) {
  static const std::string digest = rtl_digest(data_folder() / "rtl");
  static const std::string stream_digest = rtl_digest(data_folder() / "rtl", true);
  const Design design = with_clock(stated);
  const EnergyModel model(design, technology);
  Summary summary{
      .design = design,
      .technology = technology,
      .max_fps = 1e3 * measurement.period_frames / design.milliseconds(measurement.shortest_period),
      .one_at_a_time = measurement.one_at_a_time,
      .power = mean_power(design, model, measurement),
      .has_operands =
          std::ranges::any_of(measurement.tasks, [](auto& task) { return task.operands.has_value(); }),
      .resources = model.resources(),
      .stale_fits = stale_fits(technology, digest, design.stream.enabled ? stream_digest : "")};
  add_latencies(summary, measurement);

  for (int engine = 0; engine < design.engines(); ++engine) {
    summary.engines.push_back(work_of(design.engine_name(engine), summary, measurement, measurement.tasks,
                                      [&](auto& task) { return task.engine == engine; }));
    const std::string block = design.block_name(engine);
    if (!summary.blocks.empty() && summary.blocks.back().name == block) continue;
    summary.blocks.push_back(work_of(block, summary, measurement, measurement.tasks,
                                     [&](auto& task) { return design.block_name(task.engine) == block; }));
  }
  for (const TaskActivity& layer : measurement.tasks) {
    summary.layers.push_back(
        work_of(layer.name, summary, measurement, {&layer, 1}, [](auto&) { return true; }));
  }
  summary.shortages = shortages(design, summary.resources, technology, summary.dram_bytes());
  return summary;
}

std::string misfit_note(const Summary& summary) {
  if (summary.shortages.empty()) return "";
  std::string note = fmt::format("The design does not fit {}.", summary.technology.name);
  for (const Shortage& shortage : summary.shortages) note += ' ' + shortage.reason;
  return note;
}

std::string estimates_note(const Design& design) {
  std::vector<const char*> options;
  if (design.estimate.compute_in_memory) options.push_back("compute-in-memory in the NNPE");
  if (design.estimate.associative_memory) options.push_back("an associative memory in the HD decoder");
  if (options.empty()) return "";
  return fmt::format(
      "Power and area with {} are estimates from published figures, without RTL; timing is unchanged.",
      fmt::join(options, " and "));
}

std::string stale_note(const Summary& summary) {
  if (summary.stale_fits.empty()) return "";
  std::vector<std::string> commands;
  for (const std::string& fit : summary.stale_fits) {
    const Technology& technology = summary.technology;
    commands.push_back((fit == "parts"    ? technology.parts_fit
                        : fit == "energy" ? technology.energy_fit
                                          : technology.stream_fit)
                           .command);
  }
  return fmt::format("The {} coefficients of {} are older than the RTL. To fit them again: {}",
                     fmt::join(summary.stale_fits, " and "), summary.technology.name,
                     fmt::join(commands, "; "));
}

}  // namespace hydrate
