#include "testbench/cosim/scoreboard.hpp"

namespace hydrate {
namespace {

std::string describe(const BurstRecord& burst) {
  return fmt::format("{} {} beats at {:#x}, accepted in cycle {}, last beat {}, complete {}",
                     burst.write ? "writes" : "reads", burst.beats, burst.address, grouped(burst.accepted),
                     grouped(burst.last_beat), grouped(burst.completed));
}

std::string describe(const RegisterAccess& access) {
  return fmt::format("{} {:#x} at offset {:#x} in cycle {}", access.write ? "writes" : "reads", access.value,
                     static_cast<std::uint32_t>(access.offset), grouped(access.cycle));
}

}  // namespace

Scoreboard::Scoreboard(const Design& design, Places places, Findings& findings)
    : design_(design), places_(std::move(places)), findings_(findings), streams_(design.engines()) {}

template <typename Event>
void Scoreboard::Side::add(int engine, Pair<Event> Streams::*stream, Event event) {
  auto& [model, rtl] = board_.streams_[engine].*stream;
  (side_ == 0 ? model : rtl).push_back(std::move(event));
  if (model.empty() || rtl.empty()) return;
  board_.compare(engine, model.front(), rtl.front());
  model.pop_front();
  rtl.pop_front();
}

void Scoreboard::Side::on_burst(const BurstRecord& burst) { add(burst.engine, &Streams::bursts, burst); }

void Scoreboard::Side::on_retirement(const Retirement& retirement) {
  const auto& [engine, tag, cycle, counters, computed, stored] = retirement;
  add(engine, &Streams::retirements,
      Retired{tag, cycle, counters, Bytes(computed.begin(), computed.end()),
              Bytes(stored.begin(), stored.end())});
}

void Scoreboard::Side::on_interrupt(int engine, Cycle raised) { add(engine, &Streams::interrupts, raised); }

void Scoreboard::Side::on_register(const RegisterAccess& access) {
  add(access.engine, &Streams::accesses, access);
}

void Scoreboard::compare(int engine, const BurstRecord& model, const BurstRecord& rtl) {
  findings_.check("bursts", model == rtl, [&] {
    return fmt::format("{}, burst: model {}; RTL {}", design_.engine_name(engine), describe(model),
                       describe(rtl));
  });
}

void Scoreboard::compare(int engine, const Retired& model, const Retired& rtl) {
  const Place place = places_.next(engine, model.tag);
  findings_.compare("values", places_, place, false, rtl.cycle, {"model", model.computed},
                    {"RTL", rtl.computed});
  // What the NNPE stores is what it has computed, so a difference is told once.
  if (engine != Design::kNnpeEngine || model.computed == rtl.computed)
    findings_.compare("values", places_, place, true, rtl.cycle, {"model", model.stored},
                      {"RTL", rtl.stored});
  findings_.check("descriptors", model.tag == rtl.tag && model.cycle == rtl.cycle, [&] {
    return fmt::format("{}: model retires tag {} in cycle {}, RTL tag {} in cycle {}", places_.name(place),
                       model.tag, grouped(model.cycle), rtl.tag, grouped(rtl.cycle));
  });
  for (const Counter& counter : kCounters) {
    const std::int64_t ours = model.counters.*counter.member;
    const std::int64_t theirs = rtl.counters.*counter.member;
    findings_.check("counters", ours == theirs, [&] {
      return fmt::format("{}, counter {}: model {}, RTL {} (cycle {})", places_.name(place), counter.name,
                         grouped(ours), grouped(theirs), grouped(rtl.cycle));
    });
  }
}

void Scoreboard::compare(int engine, Cycle model, Cycle rtl) {
  findings_.check("interrupts", model == rtl, [&] {
    return fmt::format("{}, interrupt: model in cycle {}, RTL in cycle {}", design_.engine_name(engine),
                       grouped(model), grouped(rtl));
  });
}

void Scoreboard::compare(int engine, const RegisterAccess& model, const RegisterAccess& rtl) {
  findings_.check("register_accesses", model == rtl, [&] {
    return fmt::format("{}, register: model {}; RTL {}", design_.engine_name(engine), describe(model),
                       describe(rtl));
  });
}

void Scoreboard::finish() {
  for (int engine = 0; engine < design_.engines(); ++engine) {
    const auto unmatched = [&](const char* kind, const auto& pair) {
      if (pair[0].empty() && pair[1].empty()) return;
      findings_.fail(fmt::format("{}: the {} has {} more {}", design_.engine_name(engine),
                                 pair[0].empty() ? "RTL" : "model", pair[0].size() + pair[1].size(), kind));
    };
    unmatched("bursts", streams_[engine].bursts);
    unmatched("descriptors", streams_[engine].retirements);
    unmatched("interrupts", streams_[engine].interrupts);
    unmatched("register accesses", streams_[engine].accesses);
  }
}

}  // namespace hydrate
