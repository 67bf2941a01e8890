#include "app/summary.hpp"

#include <algorithm>
#include <numeric>

#include "model/power/energy.hpp"

namespace hydrate {
namespace {

// Sums the tasks that `includes` picks.
template <typename Predicate>
Work work_of(const std::string& name, const Summary& summary, const Measurement& run, Predicate includes) {
  const Design& design = summary.design;
  Activity sum;
  double energy_mj = 0;
  double lane_cycles = 0;
  for (const TaskActivity& task : run.tasks) {
    if (!includes(task)) continue;
    const Activity& activity = task.activity;
    sum += activity;
    energy_mj += switching_energy(design, summary.technology, task.engine, activity).total_mj();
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
      .energy_mj = energy_mj / frames};
  if (sum.lane_ops > 0) work.lane_utilisation = sum.lane_ops * design.lane.cycles_per_step / lane_cycles;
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

double Summary::memory_load() const {
  const auto& dram = design.dram;
  const double bytes_per_us = std::min(design.clock_mhz * design.bus_bytes(),
                                       dram.transfer_rate_mts * dram.efficiency * dram.width_bits / 8);
  return dram_bytes() / (bytes_per_us * power.frame_ms * 1e3);
}

const Work& Summary::block(const std::string& name) const {
  return blocks.at(std::find_if(blocks.begin(), blocks.end(), [&](auto& b) { return b.name == name; }) -
                   blocks.begin());
}

Summary summarise(const Design& design, const Technology& technology, const Measurement& measurement) {
  Summary summary{.design = design,
                  .technology = technology,
                  .max_fps = 1e3 / design.milliseconds(measurement.shortest_period),
                  .power = mean_power(design, technology, measurement),
                  .resources = estimate_resources(design)};
  summary.shortages = shortages(summary.resources, technology);
  add_latencies(summary, measurement);

  for (int engine = 0; engine < design.engines(); ++engine) {
    summary.engines.push_back(work_of(design.engine_name(engine), summary, measurement,
                                      [&](auto& task) { return task.engine == engine; }));
    const std::string block = design.block_name(engine);
    if (!summary.blocks.empty() && summary.blocks.back().name == block) continue;
    summary.blocks.push_back(work_of(block, summary, measurement,
                                     [&](auto& task) { return design.block_name(task.engine) == block; }));
  }
  for (const TaskActivity& layer : measurement.tasks) {
    summary.layers.push_back(
        work_of(layer.name, summary, measurement, [&](auto& task) { return &task == &layer; }));
  }
  return summary;
}

}  // namespace hydrate
