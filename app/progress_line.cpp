#include "app/progress_line.hpp"

#include <fmt/core.h>

#include <chrono>

#include "app/table.hpp"

namespace hydrate {
namespace {

constexpr double kTerminalSeconds = 0.1;
constexpr double kLogSeconds = 10;

}  // namespace

Progress ProgressLine::listener() {
  using Clock = std::chrono::steady_clock;
  return [this, start = Clock::now()](std::string_view task, std::int64_t done, std::int64_t total) {
    update(std::chrono::duration<double>(Clock::now() - start).count(), task, done, total);
  };
}

void ProgressLine::update(double seconds, std::string_view task, std::int64_t done, std::int64_t total) {
  if (total > 0 && done >= total) return erase();
  if (seconds < next_seconds_) return;
  next_seconds_ = seconds + (is_terminal_ ? kTerminalSeconds : kLogSeconds);

  const std::string count = total > 0  ? fmt::format(": {} of {}", done, total)
                            : done > 0 ? fmt::format(": {}", done)
                                       : "";
  erase();
  std::fputs(
      fmt::format("{}{} ({:.0f} s){}", printable(task), count, seconds, is_terminal_ ? "" : "\n").c_str(),
      stream_);
  on_screen_ = is_terminal_;
}

void ProgressLine::erase() {
  if (on_screen_) std::fputs("\r\x1b[K", stream_);
  on_screen_ = false;
}

}  // namespace hydrate
