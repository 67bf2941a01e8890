#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "testbench/traces/reader.hpp"

namespace hydrate {

struct TraceDifference {
  std::int64_t line = 0;
  Cycle cycle = 0;
  std::string what;
};

struct ReplayResult {
  std::map<std::string, std::int64_t> matched;  // events, by their word
  std::optional<TraceDifference> difference;    // the first
};

// Holds what happens in a replay against what its trace says must follow.
class TraceChecker {
 public:
  explicit TraceChecker(const std::filesystem::path& path) : reader_(path), ahead_(reader_.next()) {}

  // Takes events in a transcriber's order.
  void check(const TraceEvent& seen);
  const ReplayResult& result() const { return result_; }
  // The line of the next event that is expected.
  std::int64_t line() { return expected().line; }

 private:
  const TraceEvent& expected();
  std::optional<TraceDifference> compare(const TraceEvent& wanted, const TraceEvent& seen) const;

  TraceReader reader_;
  TraceEvent ahead_;
  std::deque<TraceEvent> due_;  // one cycle's
  ReplayResult result_;
};

}  // namespace hydrate
