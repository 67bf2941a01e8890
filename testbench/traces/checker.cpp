#include "testbench/traces/checker.hpp"

#include <algorithm>
#include <utility>

namespace hydrate {
namespace {

std::string subject(const TraceEvent& event, const Design& design) {
  return fmt::format("{} {}", event.syntax().word, design.engine_name(event.engine));
}

}  // namespace

// A cycle's lines may stand in any order.
const TraceEvent& TraceChecker::expected() {
  while (due_.empty() && ahead_.kind != EventKind::kEnd) {
    for (const Cycle cycle = ahead_.cycle; ahead_.cycle == cycle; ahead_ = reader_.next()) {
      if (ahead_.syntax().checked) due_.push_back(std::exchange(ahead_, {}));
    }
    std::stable_sort(due_.begin(), due_.end(), [](auto& a, auto& b) { return a.order() < b.order(); });
  }
  return due_.empty() ? ahead_ : due_.front();
}

void TraceChecker::check(const TraceEvent& seen) {
  if (result_.difference) return;
  const Design& design = reader_.header().design;
  const TraceEvent& wanted = expected();
  if (wanted.kind == EventKind::kEnd && seen.cycle >= wanted.cycle) return;
  if (wanted.order() < seen.order()) {
    result_.difference = {wanted.line, wanted.cycle,
                          fmt::format("{}: the replay has none in this cycle", subject(wanted, design))};
  } else if (!seen.syntax().checked) {
    return;
  } else if (seen.order() < wanted.order()) {
    result_.difference = {
        wanted.line, seen.cycle,
        fmt::format("before this line, only the replay has '{}'", event_text(seen, design))};
  } else {
    result_.difference = compare(wanted, seen);
    if (!result_.difference) ++result_.matched[std::string(seen.syntax().word)];
    due_.pop_front();
  }
}

std::optional<TraceDifference> TraceChecker::compare(const TraceEvent& wanted, const TraceEvent& seen) const {
  const auto differs = [&](std::int64_t line, const EventField& field, std::uint64_t ours,
                           std::uint64_t theirs) {
    return TraceDifference{
        line, wanted.cycle,
        fmt::format("{}, {}: trace {}, replay {}", subject(wanted, reader_.header().design), field.name,
                    value_text(field, ours), value_text(field, theirs))};
  };
  // A byte says more than the hash that differs with it.
  const auto [ours, theirs] =
      std::mismatch(wanted.data.begin(), wanted.data.end(), seen.data.begin(), seen.data.end());
  if (ours != wanted.data.end() && theirs != seen.data.end()) {
    const std::size_t byte = ours - wanted.data.begin();
    const auto line = std::find_if(wanted.data_lines.rbegin(), wanted.data_lines.rend(),
                                   [&](auto& candidate) { return candidate.first_byte <= byte; });
    const std::string name = fmt::format("stored byte {}", byte);
    return differs(line->number, {.name = name, .hexadecimal = true}, *ours, *theirs);
  }
  for (std::size_t index = 0; index < wanted.values.size(); ++index) {
    if (wanted.values[index] == seen.values[index]) continue;
    return differs(wanted.line, wanted.syntax().fields[index], wanted.values[index], seen.values[index]);
  }
  return std::nullopt;
}

}  // namespace hydrate
