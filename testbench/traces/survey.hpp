#pragma once

#include <filesystem>

#include "testbench/traces/event.hpp"

namespace hydrate {

// A trace that has been read through, and can be played.
struct Trace {
  std::filesystem::path path;
  TraceHeader header;
  std::int64_t frames = 0;
  Cycle first_frame = 0;
  Cycle frame_period = 0;
  Cycle end = 0;
};

// Refuses, with its line, whatever no platform could do or see.
Trace survey(const std::filesystem::path& path);

}  // namespace hydrate
