#include "app/explore/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"

namespace hydrate {
namespace {

using Of = const Summary&;
using enum FigureKind::Source;

constexpr FigureKind kFigureKinds[] = {
    {"clock_mhz", kSize, [](Of run) { return run.design.clock_mhz; }, true},
    {"latency_ms", kSimulation, [](Of run) { return run.latency_ms; }},
    {"worst_latency_ms", kSimulation, [](Of run) { return run.worst_latency_ms; }},
    {"max_fps", kSimulation, [](Of run) { return run.max_fps; }, true},
    {"fps", kSimulation, [](Of run) { return run.fps(); }, true},
    {"accelerator_power_w", kSimulation, [](Of run) { return run.watts(kAccelerator).value; }},
    {"system_power_w", kSimulation, [](Of run) { return run.watts(kSystem).value; }},
    {"power_latency_mj", kSimulation, [](Of run) { return run.power_latency_mj().value; }},
    {"energy_per_frame_mj", kSimulation, [](Of run) { return run.energy_per_frame_mj().value; }},
    {"dynamic_power_w", kSimulation, [](Of run) { return run.watts(kDynamic).value; }},
    {"idle_power_w", kSimulation, [](Of run) { return run.watts(kIdle).value; }},
    {"power_w.dram", kSimulation, [](Of run) { return run.watts({Drain::kDram}).value; }},
    {"power_w.processor", kSimulation, [](Of run) { return run.watts({Drain::kProcessor}).value; }},
    {"dram_bytes", kSimulation, [](Of run) { return run.dram_bytes(); }},
    {"memory_load", kSimulation, [](Of run) { return run.memory_load(); }},
    {"luts", kFpgaSize, [](Of run) { return std::round(run.resources.total.cost.luts); }},
    {"flip_flops", kSize, [](Of run) { return std::round(run.resources.total.cost.flip_flops); }},
    {"dsps", kFpgaSize, [](Of run) { return std::round(run.resources.total.cost.dsps); }},
    {"block_rams", kFpgaSize, [](Of run) { return run.resources.total.cost.block_rams; }},
    {"ultra_rams", kFpgaSize, [](Of run) { return std::round(run.resources.total.cost.ultra_rams); }},
    {"area_mm2", kAsicSize, [](Of run) { return run.resources.total.area_mm2(); }},
    {"logic_area_mm2", kAsicSize, [](Of run) { return run.resources.total.logic_mm2(); }},
    {"sram_area_mm2", kAsicSize, [](Of run) { return run.resources.total.sram_mm2(); }},
    {"memory_bytes", kSize, [](Of run) { return static_cast<double>(run.resources.total.memory_bytes); }},
    {"highest_clock_mhz", kSize, [](Of run) { return run.resources.highest_clock_mhz; }, true},
    {"accuracy", kTestData, [](Of run) { return run.accuracy.value_or(0); }, true},
};

}  // namespace

bool FigureKind::applies_to(const Technology& technology) const {
  return source != (technology.is_fpga() ? kAsicSize : kFpgaSize);
}

std::span<const FigureKind> figure_kinds() { return kFigureKinds; }

const FigureKind& figure_named(const std::string& name, const std::string& place) {
  std::vector<std::string> names;
  for (const FigureKind& kind : kFigureKinds) {
    if (name == kind.name || (kind.source != kSimulation && name == std::string("resources.") + kind.name))
      return kind;
    names.emplace_back(kind.name);
  }
  refuse("{}: unknown figure '{}'; the nearest is '{}' (the figures are {})", place, name,
         nearest(name, names), fmt::join(names, ", "));
}

Figures figures_of(const Summary& summary, bool simulated) {
  Figures figures;
  for (const FigureKind& kind : kFigureKinds) {
    if (kind.source == kTestData && !summary.accuracy) continue;
    if (kind.applies_to(summary.technology) && (simulated || kind.source != kSimulation))
      figures[kind.name] = kind.of(summary);
  }
  return figures;
}

std::vector<Shortage> broken_limits(const std::vector<FigureLimit>& limits, const Figures& figures) {
  std::vector<Shortage> broken;
  for (const FigureLimit& limit : limits) {
    if (!figures.contains(limit.figure)) continue;
    const double value = figures.at(limit.figure);
    const auto add = [&](const char* side, double bound) {
      broken.push_back(
          {fmt::format("{} at {} {}", limit.figure, side, bound), value, bound,
           fmt::format("Its {} is {:.6g}, and must be at {} {}.", limit.figure, value, side, bound)});
    };
    if (limit.least && value < *limit.least) add("least", *limit.least);
    if (limit.most && value > *limit.most) add("most", *limit.most);
  }
  return broken;
}

std::optional<Shortage> rate_shortage(const Summary& summary, std::int64_t dropped_frames) {
  const double wanted = summary.design.camera.fps;
  if (dropped_frames == 0 && wanted <= summary.max_fps) return std::nullopt;
  return Shortage{
      "keeps up with camera.fps", summary.max_fps, wanted == 0 ? summary.max_fps : wanted,
      wanted > summary.max_fps
          ? fmt::format("It sustains {:.4g} frames a second, and camera.fps is {}.", summary.max_fps, wanted)
          : fmt::format("It drops {} frames at {:.4g} frames a second.", dropped_frames, summary.fps())};
}

double on_ratio_scale(double value) { return std::asinh(1e6 * value); }

}  // namespace hydrate
