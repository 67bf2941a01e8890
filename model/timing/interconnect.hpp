#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "model/design/design.hpp"
#include "model/timing/burst.hpp"
#include "model/timing/observer.hpp"

namespace hydrate {

constexpr int kMostMasters = 8;

struct DramAnswer {
  Cycle cycle = 0;
  bool failed = false;
};

// The AXI interconnect's arbitration. Each request is announced at least a cycle before it is valid, so
// a decision never depends on the order in which a simulator runs things.
class Interconnect {
 public:
  Interconnect(const Design& design, Observers& observers);

  void request(int master, Burst& burst, Cycle valid) {
    Channel& channel = burst.write ? writes_ : reads_;
    bursts_[master] = &burst;
    channel.valid[master] = valid;
    channel.next = std::min(channel.next, std::max(valid, channel.free));
  }
  const Burst& burst_of(int master) const { return *bursts_[master]; }
  Cycle next_decision() const { return std::min(reads_.next, writes_.next); }

  // Grants what is due now, the read first. `access(master, accepted)` gives DRAM's answer, and
  // `answer(master, grant)` may ask for the master's next burst.
  template <typename Access, typename Answer>
  void arbitrate(Cycle now, Access access, Answer answer) {
    if (reads_.next <= now) decide(reads_, now, access, answer);
    if (writes_.next <= now) decide(writes_, now, access, answer);
  }

 private:
  struct Channel {
    std::array<Cycle, kMostMasters> valid;  // per master
    Cycle free = 0;
    Cycle next = kNever;             // when it is free and a request is valid
    std::vector<Cycle> completions;  // of the last bursts, as many as may be outstanding
    std::size_t oldest = 0;
  };

  // The NNPE first, as it sets the frame rate, then the pre-processor, as a camera cannot wait, and then the
  // engine furthest down the pipeline, whose frame is the oldest.
  int winner(const Channel& channel, Cycle now) const {
    if (channel.valid[Design::kNnpeEngine] <= now) return Design::kNnpeEngine;
    if (channel.valid[Design::kPreEngine] <= now) return Design::kPreEngine;
    int master = last_master_;
    while (channel.valid[master] > now) --master;
    return master;
  }

  static Cycle earliest(const Channel& channel) {
    Cycle first = kNever;
#pragma GCC unroll kMostMasters
    for (const Cycle valid : channel.valid) first = std::min(first, valid);
    return first;
  }

  template <typename Access, typename Answer>
  void decide(Channel& channel, Cycle now, Access access, Answer answer) {
    const int master = winner(channel, now);
    const DramAnswer dram = access(master, now + 1);
    channel.completions[channel.oldest] = dram.cycle;
    if (++channel.oldest == channel.completions.size()) channel.oldest = 0;
    channel.free = std::max(now, channel.completions[channel.oldest]) + 1;
    channel.valid[master] = channel.next = kNever;

    if (observers_.hear_bursts()) [[unlikely]]
      report(master, now, dram);
    // Read data passes a register on its way back.
    answer(master, Grant{now, bursts_[master]->write ? dram.cycle : dram.cycle + 1, dram.failed});
    if (channel.next > channel.free) channel.next = std::max(channel.free, earliest(channel));
  }

  void report(int master, Cycle granted, DramAnswer dram) const;

  int bus_bytes_;
  int last_master_;
  Observers& observers_;
  Channel reads_, writes_;
  std::array<Burst*, kMostMasters> bursts_{};
};

}  // namespace hydrate
