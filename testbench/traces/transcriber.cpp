#include "testbench/traces/transcriber.hpp"

#include <xxhash.h>

namespace hydrate {
namespace {

// RTL tells of a retirement or an interrupt a cycle early, and an access is told of a cycle late.
constexpr Cycle kMostSkew = 2;

bool is_burst(EventKind kind) { return kind == EventKind::kReadBurst || kind == EventKind::kWriteBurst; }

}  // namespace

void Transcriber::hold(Cycle cycle, EventKind kind, int engine, const std::vector<std::int64_t>& values,
                       ByteView data) {
  TraceEvent event{cycle, kind, engine, {values.begin(), values.end()}, {data.begin(), data.end()}};
  if (event.syntax().with_data) event.values.push_back(data.size());
  // The model tells of a burst long before it completes.
  release_before((is_burst(kind) ? event.field("accepted") : cycle) - kMostSkew);
  const auto order = event.order();
  held_.emplace(order, std::move(event));
}

void Transcriber::release_before(Cycle cycle) {
  while (!held_.empty() && held_.begin()->second.cycle < cycle) sink_(held_.extract(held_.begin()).mapped());
}

void Transcriber::finish(Cycle end) {
  release_before(end);
  sink_({end, EventKind::kEnd});
}

void Transcriber::on_burst(const BurstRecord& burst) {
  hold(burst.completed, burst.write ? EventKind::kWriteBurst : EventKind::kReadBurst, burst.engine,
       {burst.address, burst.beats, burst.accepted, burst.last_beat, burst.failed});
}

void Transcriber::on_retirement(const Retirement& retirement) {
  const ByteView computed = retirement.computed;
  const std::uint64_t hash = computed.empty() ? 0 : XXH3_64bits(computed.data(), computed.size());
  std::vector<std::int64_t> values{retirement.tag, retirement.faults, static_cast<std::int64_t>(hash)};
  for (const Counter& counter : kCounters) values.push_back(retirement.counters.*counter.member);
  hold(retirement.cycle, EventKind::kRetire, retirement.engine, values, retirement.stored);
}

void Transcriber::on_interrupt(int engine, Cycle raised) { hold(raised, EventKind::kInterrupt, engine); }

void Transcriber::on_register(const RegisterAccess& access) {
  hold(access.cycle, access.write ? EventKind::kWrite : EventKind::kRead, access.engine,
       {static_cast<std::uint32_t>(access.offset), access.value});
}

void Transcriber::on_reset(Cycle cycle) {
  std::erase_if(held_, [&](auto& held) { return is_burst(held.second.kind) && held.second.cycle >= cycle; });
  hold(cycle, EventKind::kReset, 0);
}

void Transcriber::on_memory_write(Address address, ByteView bytes, Cycle cycle) {
  if (!bytes.empty()) hold(cycle, EventKind::kPoke, 0, {address}, bytes);
}

void Transcriber::on_frame(ByteView rgb, Cycle first_pixel) {
  hold(first_pixel, EventKind::kFrame, 0, {}, rgb);
}

}  // namespace hydrate
