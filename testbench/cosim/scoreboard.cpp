#include "testbench/cosim/scoreboard.hpp"

#include <fmt/core.h>

#include <optional>
#include <string_view>

namespace hydrate {
namespace {

std::string describe(const BurstRecord& burst) {
  return fmt::format("{} {} beats at {:#x}{}, accepted in cycle {}, last beat {}, complete {}",
                     burst.write ? "writes" : "reads", burst.beats, burst.address,
                     burst.failed ? " and fails" : "", with_commas(burst.accepted),
                     with_commas(burst.last_beat), with_commas(burst.completed));
}

std::string describe(const RegisterAccess& access) {
  return fmt::format("{} {:#x} at offset {:#x} in cycle {}", access.write ? "writes" : "reads", access.value,
                     static_cast<std::uint32_t>(access.offset), with_commas(access.cycle));
}

BurstRecord untimed(BurstRecord burst) {
  burst.accepted = burst.last_beat = burst.completed = 0;
  return burst;
}

}  // namespace

Scoreboard::Scoreboard(int engines, Check check, Findings& findings)
    : check_(check),
      findings_(findings),
      sides_{Side(*this, 0, engines), Side(*this, 1, engines)},
      streams_(engines) {}

template <typename Detail>
void Scoreboard::Side::add(Check least, Pair<Detail> Streams::*stream, Event<Detail> event) {
  if (board_.check_ < least || board_.findings_.diverged()) return;
  auto& [model, rtl] = board_.streams_[event.place.engine].*stream;
  (side_ == 0 ? model : rtl).push_back(std::move(event));
  if (model.empty() || rtl.empty()) return;
  board_.compare(model.front(), rtl.front());
  model.pop_front();
  rtl.pop_front();
}

void Scoreboard::Side::on_burst(const BurstRecord& burst) {
  add(Check::kTransactions, &Streams::bursts, {places_.current(burst.engine), burst.accepted, burst});
}

void Scoreboard::Side::on_retirement(const Retirement& retirement) {
  const auto copy = [](auto span) { return std::vector(span.begin(), span.end()); };
  add(Check::kValues, &Streams::retirements,
      {places_.retire(retirement.engine), retirement.cycle,
       Retired{retirement.tag, retirement.counters, copy(retirement.computed), copy(retirement.stored),
               retirement.faults, copy(retirement.computed_stamps), copy(retirement.stored_stamps)}});
}

void Scoreboard::Side::on_interrupt(int engine, Cycle raised) {
  add(Check::kTransactions, &Streams::interrupts, {places_.last_retired(engine), raised});
}

void Scoreboard::Side::on_register(const RegisterAccess& access) {
  add(Check::kCycles, &Streams::accesses, {places_.last_retired(access.engine), access.cycle, access});
}

// A model of the bus tells of a burst at its grant, and the RTL's harness at its end, which may never come.
void Scoreboard::Side::on_reset(Cycle cycle) {
  places_.clear();
  for (Streams& streams : board_.streams_) {
    std::erase_if(streams.bursts[side_], [&](const auto& burst) { return burst.detail.completed >= cycle; });
  }
}

void Scoreboard::compare(const Event<BurstRecord>& model, const Event<BurstRecord>& rtl) {
  const bool equal =
      check_ == Check::kCycles ? model.detail == rtl.detail : untimed(model.detail) == untimed(rtl.detail);
  findings_.check("bursts", equal, model.place, std::min(model.cycle, rtl.cycle), [&] {
    return fmt::format("burst: model {}; RTL {}", describe(model.detail), describe(rtl.detail));
  });
}

void Scoreboard::compare(const Event<Retired>& model, const Event<Retired>& rtl) {
  const Place& place = model.place;
  const Retired& ours = model.detail;
  const Retired& theirs = rtl.detail;
  findings_.check("descriptors", ours.tag == theirs.tag && ours.faults == theirs.faults, place, rtl.cycle,
                  [&] {
                    return fmt::format("descriptor: model has tag {} and status {}, RTL tag {} and status {}",
                                       ours.tag, ours.faults, theirs.tag, theirs.faults);
                  });
  findings_.compare("values", place, false, rtl.cycle, {"model", ours.computed},
                    {"RTL", theirs.computed, theirs.computed_stamps});
  if (findings_.diverged()) return;
  findings_.compare("values", place, true, rtl.cycle, {"model", ours.stored},
                    {"RTL", theirs.stored, theirs.stored_stamps});
  if (check_ == Check::kValues) return;

  if (check_ == Check::kCycles) {
    findings_.check("descriptors", model.cycle == rtl.cycle, place, std::min(model.cycle, rtl.cycle), [&] {
      return fmt::format("retirement: model in cycle {}, RTL in cycle {}", with_commas(model.cycle),
                         with_commas(rtl.cycle));
    });
  }
  for (const Counter& counter : kCounters) {
    if (check_ != Check::kCycles && std::string_view(counter.name).ends_with("_stalls")) continue;
    const std::int64_t our_count = ours.counters.*counter.member;
    const std::int64_t their_count = theirs.counters.*counter.member;
    findings_.check("counters", our_count == their_count, place, rtl.cycle, [&] {
      return fmt::format("counter {}: model {}, RTL {}", counter.name, with_commas(our_count),
                         with_commas(their_count));
    });
  }
}

void Scoreboard::compare(const Event<Interrupt>& model, const Event<Interrupt>& rtl) {
  const bool equal = check_ == Check::kCycles ? model.cycle == rtl.cycle : model.place.tag == rtl.place.tag;
  findings_.check("interrupts", equal, model.place, std::min(model.cycle, rtl.cycle), [&] {
    return fmt::format("interrupt: model in cycle {}, RTL in cycle {}", with_commas(model.cycle),
                       with_commas(rtl.cycle));
  });
}

void Scoreboard::compare(const Event<RegisterAccess>& model, const Event<RegisterAccess>& rtl) {
  findings_.check(
      "register_accesses", model.detail == rtl.detail, model.place, std::min(model.cycle, rtl.cycle), [&] {
        return fmt::format("register: model {}; RTL {}", describe(model.detail), describe(rtl.detail));
      });
}

void Scoreboard::finish() {
  std::optional<Event<std::string>> earliest;
  const auto consider = [&](const char* kind, const auto& pair) {
    for (int side = 0; side < 2; ++side) {
      if (pair[side].empty() || (earliest && earliest->cycle <= pair[side].front().cycle)) continue;
      earliest = {pair[side].front().place, pair[side].front().cycle,
                  fmt::format("{}: only the {} has it", kind, side == 0 ? "model" : "RTL")};
    }
  };
  for (const Streams& streams : streams_) {
    consider("burst", streams.bursts);
    consider("retirement", streams.retirements);
    consider("interrupt", streams.interrupts);
    consider("register access", streams.accesses);
  }
  if (earliest) findings_.add(1, earliest->place, earliest->cycle, earliest->detail);
}

}  // namespace hydrate
