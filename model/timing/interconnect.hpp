#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "model/design/design.hpp"
#include "model/timing/burst.hpp"
#include "model/timing/observer.hpp"

namespace hydrate {

struct DramAnswer {
  Cycle cycle = 0;
  bool failed = false;
};

// The AXI interconnect's arbitration. Each request is announced at least a cycle before it is valid, so
// a decision never depends on the order in which a simulator runs things.
class Interconnect {
 public:
  Interconnect(const Design& design, Observer& observer);

  void request(int master, Burst& burst, Cycle valid);
  const Burst& burst_of(int master) const { return *bursts_[master]; }
  Cycle next_decision() const { return std::min(next_decision(reads_), next_decision(writes_)); }

  // Grants what is due now, the read first. `access(master, accepted)` gives DRAM's answer, and
  // `answer(master, grant)` may ask for the master's next burst.
  template <typename Access, typename Answer>
  void arbitrate(Cycle now, Access access, Answer answer) {
    for (Channel* channel : {&reads_, &writes_}) {
      if (next_decision(*channel) > now) continue;
      const int master = take_winner(*channel, now);
      answer(master, book(*channel, master, now, access(master, now + 1)));
    }
  }

 private:
  static constexpr int kMostMasters = 8;

  struct Channel {
    std::array<Cycle, kMostMasters> valid;  // per master
    Cycle earliest = kNever;                // of those
    Cycle free = 0;
    std::vector<Cycle> completions;  // of the last bursts, as many as may be outstanding
    std::size_t oldest = 0;
  };

  static Cycle next_decision(const Channel& channel) { return std::max(channel.earliest, channel.free); }
  static int take_winner(Channel& channel, Cycle now);
  Grant book(Channel& channel, int master, Cycle now, const DramAnswer& dram);

  int bus_bytes_;
  Observer& observer_;
  Channel reads_, writes_;
  std::array<Burst*, kMostMasters> bursts_{};
};

}  // namespace hydrate
