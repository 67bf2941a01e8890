// The figures that a sweep records, and that its constraints and objectives may name.
#pragma once

#include <span>

#include "app/explore/results.hpp"
#include "app/summary.hpp"

namespace hydrate {

struct FigureKind {
  enum Source { kSimulation, kSize, kFpgaSize, kAsicSize, kTestData };

  const char* name;
  Source source;
  double (*of)(const Summary& summary);
  bool more_is_better = false;

  bool applies_to(const Technology& technology) const;
  const char* owner() const {
    return source == kFpgaSize ? "an FPGA" : "an ASIC";
  }  // of one that not all have
};

std::span<const FigureKind> figure_kinds();

// Refuses an unknown name.
const FigureKind& figure_named(const std::string& name, const std::string& place);

// Without a simulation, the summary needs only its design, technology and resources.
Figures figures_of(const Summary& summary, bool simulated);

// A shortage for each bound that a figure passes. A figure that is absent passes none.
std::vector<Shortage> broken_limits(const std::vector<FigureLimit>& limits, const Figures& figures);

// Where the design does not keep up with its camera.
std::optional<Shortage> rate_shortage(const Summary& summary, std::int64_t dropped_frames);

// Close to a logarithm, so that differences are ratios, but finite at 0.
double on_ratio_scale(double value);

}  // namespace hydrate
