#include "testbench/traces/event.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "model/interface/activity.hpp"
#include "model/interface/registers.hpp"

namespace hydrate {
namespace {

std::vector<EventSyntax> make_syntaxes() {
  constexpr std::uint64_t kWord = 0xFFFFFFFF;
  constexpr std::uint64_t kCount = std::numeric_limits<std::int64_t>::max();
  const EventField address{"address", kWord, true};
  const EventField bytes{"bytes", kWord};
  const std::vector<EventField> access{{"offset", kEngineWindowBytes - 4, true}, {"value", kWord, true}};
  const std::vector<EventField> burst{
      address, {"beats", 256}, {"accepted", kCount}, {"last_beat", kCount}, {"error", 1}};
  std::vector<EventField> retirement{
      {"tag", 0xFFFF}, {"faults", kBusError | kBadDescriptor}, {"hash", ~std::uint64_t{0}, true}};
  for (const Counter& counter : kCounters) retirement.push_back({counter.name, kCount});
  retirement.push_back(bytes);
  return {{.word = "retire", .of_engine = true, .checked = true, .fields = retirement, .with_data = true},
          {.word = "interrupt", .of_engine = true, .checked = true},
          {.word = "read-burst", .of_engine = true, .checked = true, .fields = burst},
          {.word = "write-burst", .of_engine = true, .checked = true, .fields = burst},
          {.word = "frame", .fields = {bytes}, .with_data = true},
          {.word = "poke", .fields = {address, bytes}, .with_data = true},
          {.word = "write", .of_engine = true, .fields = access},
          {.word = "read", .of_engine = true, .checked = true, .fields = access},
          {.word = "reset"},
          {.word = "end"}};
}

}  // namespace

const std::vector<EventSyntax>& event_syntaxes() {
  static const std::vector<EventSyntax> kSyntaxes = make_syntaxes();
  return kSyntaxes;
}

std::int64_t TraceEvent::field(std::string_view name) const {
  const auto& fields = syntax().fields;
  const auto found = std::find_if(fields.begin(), fields.end(), [&](auto& f) { return f.name == name; });
  return static_cast<std::int64_t>(values.at(found - fields.begin()));
}

std::string value_text(const EventField& field, std::uint64_t value) {
  return field.hexadecimal ? fmt::format("{:#x}", value) : std::to_string(value);
}

std::string event_text(const TraceEvent& event, const Design& design) {
  const EventSyntax& syntax = event.syntax();
  std::string text = fmt::format("{} {}", event.cycle, syntax.word);
  if (syntax.of_engine) text += ' ' + design.engine_name(event.engine);
  for (std::size_t index = 0; index < syntax.fields.size(); ++index) {
    const EventField& field = syntax.fields[index];
    text += fmt::format(" {}={}", field.name, value_text(field, event.values[index]));
  }
  return text;
}

}  // namespace hydrate
