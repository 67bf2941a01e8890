#pragma once

#include <cstdint>
#include <cstdio>
#include <string_view>

#include "model/base/progress.hpp"

namespace hydrate {

// Shows the progress of work that lasts over a second: redrawn in place on a terminal, and as a line
// now and then elsewhere.
class ProgressLine {
 public:
  ProgressLine(std::FILE* stream, bool is_terminal) : stream_(stream), is_terminal_(is_terminal) {}
  ~ProgressLine() { erase(); }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  // Calls update() with the time since now.
  Progress listener();

  void update(double seconds, std::string_view task, std::int64_t done, std::int64_t total);

 private:
  void erase();

  std::FILE* stream_;
  bool is_terminal_;
  bool on_screen_ = false;
  double next_seconds_ = 1;
};

}  // namespace hydrate
