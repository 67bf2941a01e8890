#include "app/report/bottleneck.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/table.hpp"
#include "model/design/stage_sizes.hpp"
#include "model/power/hardware.hpp"

namespace hydrate {
namespace {

constexpr double kSetsThePace = 0.8;     // of the frame period, spent at work
constexpr double kNotableLoss = 0.2;     // of an engine's time
constexpr double kBoundByMemory = 0.75;  // of its peak; latency and row misses take much of the rest
constexpr double kMemoryIsFull = 0.9;    // so that it sets the pace even of an engine that hardly stalls

// What an engine does in each of kStallCauses.
constexpr std::array kStalledBy{"fetching descriptors", "loading inputs", "waiting for weights",
                                "filling and draining its pipeline", "storing outputs"};
static_assert(kStalledBy.size() == kStallCauses.size());

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

struct Finding {
  std::string cause, words;
};

// Why the engine that works longest takes so long.
Finding engine_finding(const Entry& entry, int engine) {
  const Summary& summary = entry.summary;
  const Design& design = summary.design;
  const Work& work = summary.engines[engine];
  const TimeSplit time = split_time(entry, engine);
  const auto share = [&](double cycles) { return percent(cycles / work.cycles()); };
  if (design.stream.enabled && work.stall_cycles() < kNotableLoss * work.cycles()) {
    return {"stage", fmt::format("the stage {}, which is busy for {} of the stream's time",
                                 design.stream.stages[busiest_stage(design)].name, share(work.busy_cycles))};
  }
  const int lanes = lanes_of(design, engine);

  const auto worst = std::ranges::max_element(time.stalls) - time.stalls.begin();
  const double pooling = lanes > 0 ? time.laneless : 0;
  const double loss =
      design.stream.enabled ? time.stalls[worst] : std::max({time.unfilled, pooling, time.stalls[worst]});
  if (loss < kNotableLoss * work.cycles()) {
    if (lanes == 0)
      return {"datapath", fmt::format("the datapath of {}, which is busy for {} of its time", work.name,
                                      share(work.busy_cycles))};
    return {"lanes", fmt::format("the {} lanes of {}, which apply weights for {} of its time", grouped(lanes),
                                 work.name, share(time.filled))};
  }
  if (loss == time.unfilled) {
    return {"unfilled vectors",
            fmt::format("{}, which loses {} of its time to vectors that do not fill its {} lanes", work.name,
                        share(loss), grouped(lanes))};
  }
  if (loss == pooling)
    return {"pooling", fmt::format("{}, which spends {} of its time pooling", work.name, share(loss))};
  const std::string cause = fmt::format("{} stalls", kStallCauses[worst]);
  return {cause, fmt::format("{}, which spends {} of its time {} ({})", work.name, share(loss),
                             kStalledBy[worst], cause)};
}

Finding memory_finding(const Summary& summary, double load) {
  const Design& design = summary.design;
  const Work& stalled = *std::ranges::max_element(summary.engines, {}, &Work::stall_cycles);
  const bool bus = memory_gb_s(design) >= design.clock_mhz * design.bus_bytes() / 1e3;
  return {bus ? "bus" : "DRAM",
          fmt::format("{}: {} MB a frame take {} of its {} GB/s, and stall {} for {} of its time",
                      bus ? "the bus" : "DRAM", figure(summary.dram_bytes() / 1e6), percent(load),
                      figure(memory_gb_s(design)), stalled.name,
                      percent(stalled.stall_cycles() / stalled.cycles()))};
}

Finding pace_finding(const Entry& entry, int engine) {
  const Design& design = entry.summary.design;
  const Work& work = entry.summary.engines[engine];
  const double period = design.clock_mhz * 1e6 / entry.summary.max_fps;
  if (engine == Design::kPreEngine && work.busy_cycles >= kSetsThePace * period) {
    return {"camera", fmt::format("the camera's port, which takes its {} x {} pixels at one a cycle",
                                  design.camera.width, design.camera.height)};
  }
  const double load = entry.summary.memory_load() * entry.summary.max_fps / entry.summary.fps();
  if (load > (work.stall_cycles() >= kNotableLoss * work.cycles() ? kBoundByMemory : kMemoryIsFull))
    return memory_finding(entry.summary, load);
  if (entry.summary.one_at_a_time) {
    double working = 0;
    for (const Work& each : entry.summary.engines) working += each.cycles();
    if (period - working <= work.cycles()) return engine_finding(entry, engine);
    return {
        "software",
        fmt::format("the control software and its hand-overs, since all engines are idle for {} of a frame",
                    percent(1 - working / period))};
  }
  if (work.cycles() >= kSetsThePace * period) return engine_finding(entry, engine);
  return {"software",
          fmt::format("the control software and its hand-overs, since even {} is idle for {} of a frame",
                      work.name, percent(1 - work.cycles() / period))};
}

}  // namespace

TimeSplit split_time(const Work& layer) {
  if (!layer.lane_utilisation) return {.laneless = layer.busy_cycles, .stalls = layer.stalls};
  const double filled = std::min(layer.busy_cycles, *layer.lane_utilisation * layer.cycles());
  return {.filled = filled, .unfilled = layer.busy_cycles - filled, .stalls = layer.stalls};
}

TimeSplit split_time(const Entry& entry, int engine) {
  TimeSplit sum{.stalls = entry.summary.engines[engine].stalls};
  for (std::size_t i = 0; i < entry.layer_engines.size(); ++i) {
    if (entry.layer_engines[i] != engine) continue;
    const TimeSplit layer = split_time(entry.summary.layers[i]);
    sum.filled += layer.filled;
    sum.unfilled += layer.unfilled;
    sum.laneless += layer.laneless;
  }
  return sum;
}

Bottleneck find_bottleneck(const Entry& entry) {
  const Summary& summary = entry.summary;
  const auto longest = std::ranges::max_element(summary.engines, {}, &Work::cycles);
  const auto [cause, words] = pace_finding(entry, static_cast<int>(longest - summary.engines.begin()));
  const double camera = summary.design.camera.fps;
  const std::string most = figure(summary.max_fps);
  if (camera > 0 && camera <= summary.max_fps) {
    return {
        longest->name, "camera",
        fmt::format(
            "The camera sets the frame rate, at {} fps; the design could reach {} fps, a limit set by {}.",
            camera, most, words)};
  }
  const std::string drops = camera > 0 ? fmt::format(", too few for the camera's {},", camera) : "";
  return {longest->name, cause, fmt::format("The frame rate of {} fps{} is set by {}.", most, drops, words)};
}

}  // namespace hydrate
