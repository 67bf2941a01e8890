#include "model/control/driver.hpp"

namespace hydrate {

Task Driver::open() {
  co_await cpu_.write(engine_, Register::kRingBase, ring_.base);
  co_await cpu_.write(engine_, Register::kRingEntries, ring_.count);
}

Task Driver::stage(Job job) {
  job.back().edit<Header>([](Header& header) { header.raise_irq = 1; });
  for (const Descriptor& descriptor : job) co_await cpu_.write_descriptor(ring_[staged_++], descriptor.bytes);
}

Suspend Driver::launch() { return cpu_.write(engine_, Register::kRingTail, staged_ % ring_.count); }

Task Driver::await_completion(Cycle& interrupted) {
  co_await cpu_.await_interrupt(engine_, interrupted);
  co_await cpu_.write(engine_, Register::kInterrupt, 1);
}

Task Driver::read_counters(Activity& counters) {
  for (int index = 0; index < std::ssize(kCounters); ++index) {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    co_await cpu_.read(engine_, counter_register(index, false), low);
    co_await cpu_.read(engine_, counter_register(index, true), high);
    counters.*kCounters[index].member = std::int64_t{high} << 32 | low;
  }
}

}  // namespace hydrate
