#include "model/timing/interconnect.hpp"

namespace hydrate {

Interconnect::Interconnect(const Design& design, Observer& observer)
    : bus_bytes_(design.bus_bytes()), observer_(observer) {
  reads_.valid.fill(kNever);
  writes_.valid.fill(kNever);
  reads_.completions.resize(design.bus.outstanding_reads);
  writes_.completions.resize(1);
}

void Interconnect::request(int master, Burst& burst, Cycle valid) {
  Channel& channel = burst.write ? writes_ : reads_;
  bursts_[master] = &burst;
  channel.valid[master] = valid;
  channel.earliest = std::min(channel.earliest, valid);
}

// The NNPE first, as it sets the frame rate, then the pre-processor, as a camera cannot wait, and then the
// engine furthest down the pipeline, whose frame is the oldest.
int Interconnect::take_winner(Channel& channel, Cycle now) {
  int winner = channel.valid[Design::kNnpeEngine] <= now ? Design::kNnpeEngine : Design::kPreEngine;
  if (channel.valid[winner] > now) {
    for (winner = kMostMasters - 1; channel.valid[winner] > now;) --winner;
  }
  channel.valid[winner] = kNever;
  channel.earliest = std::ranges::min(channel.valid);
  return winner;
}

Grant Interconnect::book(Channel& channel, int master, Cycle now, const DramAnswer& dram) {
  const auto [answered, failed] = dram;
  channel.completions[channel.oldest] = answered;
  if (++channel.oldest == channel.completions.size()) channel.oldest = 0;
  channel.free = std::max(now, channel.completions[channel.oldest]) + 1;

  const Burst& burst = *bursts_[master];
  observer_.on_burst({master, burst.write, burst.address & -bus_bytes_, burst.beats, now + 1,
                      burst.write ? now + burst.beats : answered, answered, failed});
  // Read data passes a register on its way back.
  return {now, burst.write ? answered : answered + 1, failed};
}

}  // namespace hydrate
