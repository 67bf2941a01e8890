// The events of a trace, and how each is spelt. docs/traces.md has the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/design/design.hpp"

namespace hydrate {

constexpr std::string_view kTraceSignature = "hydrate-trace";
constexpr int kTraceVersion = 1;

// In the order in which a cycle's events are written.
enum class EventKind {
  kRetire,
  kInterrupt,
  kReadBurst,
  kWriteBurst,
  kFrame,
  kPoke,
  kWrite,
  kRead,
  kReset,
  kEnd
};

struct EventField {
  std::string_view name;
  std::uint64_t most = 0;
  bool hexadecimal = false;
};

struct EventSyntax {
  std::string_view word;
  bool of_engine = false;
  bool checked = false;  // it is what must follow from the stimulus
  std::vector<EventField> fields;
  bool with_data = false;  // the last field counts its bytes
};

// By kind.
const std::vector<EventSyntax>& event_syntaxes();

struct TraceEvent {
  Cycle cycle = 0;
  EventKind kind{};
  int engine = 0;
  std::vector<std::uint64_t> values;  // of its kind's fields
  Bytes data;

  // Where it was read.
  struct DataLine {
    std::size_t first_byte = 0;
    std::int64_t number = 0;
  };
  std::int64_t line = 0;
  std::vector<DataLine> data_lines;

  const EventSyntax& syntax() const { return event_syntaxes()[static_cast<int>(kind)]; }
  std::int64_t field(std::string_view name) const;
  bool is_access() const { return kind == EventKind::kWrite || kind == EventKind::kRead; }
  auto order() const { return std::tuple(cycle, kind, engine); }
};

// What a trace says before its events.
struct TraceHeader {
  Design design;
  Address memory_bytes = 0;
  std::optional<std::int64_t> failed_burst;
};

std::string value_text(const EventField& field, std::uint64_t value);

// The event's line, without its data.
std::string event_text(const TraceEvent& event, const Design& design);

}  // namespace hydrate
