#include "model/timing/engine.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace hydrate {

Engine::Engine(const EngineSetup& setup)
    : design_(setup.design),
      with_values_(setup.with_values),
      number_(setup.number),
      observer_(setup.observer),
      splitter_(setup.design) {
  status_.set(kWasReset, 0);
}

void Engine::start(EngineHost& host) {
  host_ = &host;
  sequence_ = serve();
  sequence_.handle().resume();
}

std::uint32_t Engine::read_register(Register offset, Cycle setup) const {
  switch (offset) {
    case Register::kRingBase:
      return ring_base_;
    case Register::kRingEntries:
      return ring_entries_;
    case Register::kRingTail:
      return tail_.at(setup);
    case Register::kRingHead:
      return head_.at(setup);
    case Register::kInterrupt:
      return interrupt_.at(setup);
    case Register::kStatus:
      return status_.at(setup);
    default:
      const std::uint32_t word =
          (static_cast<std::uint32_t>(offset) - static_cast<std::uint32_t>(Register::kFirstCounter)) / 4;
      if (word >= 2 * kCounters.size()) return 0;
      const std::int64_t count = counters_.*kCounters[word / 2].member % (std::int64_t{1} << kCounterBits);
      return static_cast<std::uint32_t>(count >> (32 * (word % 2)));
  }
}

void Engine::write_register(Register offset, std::uint32_t value, Cycle setup) {
  constexpr std::uint32_t kIndexMask = (1U << kRingIndexBits) - 1;
  const Cycle visible = setup + 2;
  if (offset == Register::kRingBase) ring_base_ = value;
  if (offset == Register::kRingEntries) ring_entries_ = value & kIndexMask;
  if (offset == Register::kInterrupt && (value & 1U) != 0) {
    interrupt_.set(0, visible);
    host_->set_interrupt(false, visible);
  }
  if (offset == Register::kStatus) status_.set(status_.latest() & ~value, visible);
  if (offset == Register::kRingTail) tail_.set(value & kIndexMask, visible);
  last_write_ = visible;
  if (awaiting_doorbell_) parked_.resume();
}

bool Engine::pending(std::uint32_t tail, std::uint32_t status) const {
  return head_.latest() != tail && ring_entries_ != 0 && (status & (kBusError | kBadDescriptor)) == 0;
}

Task Engine::serve() {
  const int bus_bytes = design_.bus_bytes();
  for (Cycle now = 0;;) {
    if (!pending(tail_.at(now), status_.at(now))) {
      awaiting_doorbell_ = true;
      while (!pending(tail_.latest(), status_.latest())) co_await pause();
      awaiting_doorbell_ = false;
      now = last_write_;
    }

    faults_ = 0;
    co_await read(ring_base_ + Address{head_.latest()} * kDescriptorBytes, kDescriptorBytes / bus_bytes,
                  descriptor_.bytes.data(), now);
    header_ = descriptor_.get<Header>();
    const Cycle decoded = last_beat_ + 1;
    counters_.descriptor_stalls += decoded + 1 - now;
    now = decoded;

    ByteSpan stored;
    ByteView output;
    if (descriptor_.sealed() && (header_.execute == 0 || legal())) {
      co_await load(now);
      if (header_.execute != 0) co_await execute(++now);
      if (with_values_) stored = store_source(header_.store_bytes);
      if (with_values_ && header_.execute != 0) output = computed();
      if (header_.store_bytes != 0) co_await store(now, stored);
    } else {
      faults_ |= kBadDescriptor;
    }

    ++counters_.descriptor_stalls;
    now += 2;
    host_->wake_at(now);
    co_await pause();
    head_.set(head_.latest() + 1 == ring_entries_ ? 0 : head_.latest() + 1, now);
    if (faults_ != 0) status_.set(status_.latest() | faults_, now);
    observer_.on_retirement(
        {number_, static_cast<int>(header_.tag), now, counters_, output, stored, faults_});
    if (header_.raise_irq != 0 || faults_ != 0) {
      interrupt_.set(1, now);
      host_->set_interrupt(true, now);
    }
  }
}

// From the cycle that decodes the descriptor to the last one of the loads.
Task Engine::load(Cycle& now) {
  const std::array<std::array<std::int64_t, 2>, 3> loads{{{header_.load0_address, header_.load0_beats},
                                                          {header_.load1_address, header_.load1_beats},
                                                          {header_.load2_address, header_.load2_beats}}};
  Cycle turn = now + 1;
  for (int index = 0; index < std::ssize(loads); ++index, ++turn) {
    const auto [address, beats] = loads[index];
    if (beats == 0) continue;
    turn = std::max(turn, reader_free_);
    std::uint8_t* target = with_values_ ? load_target(index, beats * design_.bus_bytes()).data() : nullptr;
    co_await read(address, beats, target, turn);
  }
  const Cycle loaded = std::max(turn, last_beat_ + 1);
  counters_.load_stalls += loaded - now;
  now = loaded;
}

Suspend Engine::read(Address address, std::int64_t beats, std::uint8_t* target, Cycle asked, HeldCopy* copy) {
  reader_free_ = std::max(reader_free_, asked) + 1;
  if (beats == 0) return Suspend(parked_, true);
  counters_.read_beats += beats;
  copy_ = target ? copy : nullptr;
  splitter_.burst.copy = {.held = copy_ ? copy_->held : 0};
  splitter_.begin(false, address & -design_.bus_bytes(), beats * design_.bus_bytes(), target);
  host_->request(splitter_.burst, reader_free_);
  return pause();
}

// A run is unchanged if all its bursts are.
void Engine::merge_copy() {
  const HeldCopy answered = std::exchange(splitter_.burst.copy, {.held = copy_->held});
  copy_->unchanged = copy_->unchanged && answered.unchanged;
  copy_->current = std::min(copy_->current, answered.current);
}

// From the datapath's done pulse to the last write response.
Task Engine::store(Cycle& now, ByteSpan bytes) {
  const Address address = header_.store_address;
  copy_ = nullptr;
  splitter_.begin(true, address, header_.store_bytes, bytes.data());
  // The first word is asked for, arrives, passes the FIFO, and then the address is offered.
  host_->request(splitter_.burst, now + 3 + store_latency());
  co_await pause();
  counters_.write_beats += splitter_.beats(address, address + header_.store_bytes - 1);
  counters_.store_stalls += last_response_ - now;
  now = last_response_;
}

}  // namespace hydrate
