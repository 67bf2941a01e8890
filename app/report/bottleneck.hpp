// What sets a design's frame rate, worked out from its measurement. docs/report.md has the rule.
#pragma once

#include <string>

#include "app/report/entry.hpp"

namespace hydrate {

// Cycles of a frame, by what became of them.
struct TimeSplit {
  double filled = 0;    // the lanes' steps, as far as they apply a weight
  double unfilled = 0;  // the rest of those steps
  double laneless = 0;  // busy, but not on the lanes: pooling, and the engines that have none
  decltype(Work::stalls) stalls{};
};

TimeSplit split_time(const Work& layer);
TimeSplit split_time(const Entry& entry, int engine);

struct Bottleneck {
  std::string engine;  // the one that works longest
  // lanes, datapath, unfilled vectors, pooling, "CAUSE stalls", bus, DRAM, software or camera
  std::string cause;
  std::string sentence;
};

Bottleneck find_bottleneck(const Entry& entry);

}  // namespace hydrate
