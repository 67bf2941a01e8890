#include "model/control/driver.hpp"

#include <algorithm>

namespace hydrate {

Task Driver::open(std::uint32_t& status) {
  co_await cpu_.read(engine_, Register::kStatus, status);
  co_await cpu_.write(engine_, Register::kStatus, status);
  co_await cpu_.write(engine_, Register::kRingTail, 0);
  co_await cpu_.write(engine_, Register::kRingBase, ring_.base);
  co_await cpu_.write(engine_, Register::kRingEntries, ring_.count);
}

Task Driver::stage(Job job) {
  job.descriptors.back().edit<Header>([](Header& header) { header.raise_irq = 1; });
  job_ends_.push_back(staged_ + std::ssize(job.descriptors));
  for (std::size_t index = 0; index < job.descriptors.size(); ++index) {
    Descriptor& descriptor = job.descriptors[index];
    observer_.on_stage({engine_, static_cast<int>(descriptor.get<Header>().tag), job.frame,
                        job.steps.empty() ? job.step : job.steps[index]});
    seal(descriptor);
    co_await cpu_.write_descriptor(ring_[staged_++], descriptor.bytes);
  }
}

void Driver::seal(Descriptor& descriptor) {
  const std::int64_t number = faults_.written++;
  if (number == faults_.illegal) {
    descriptor.edit<Header>([](Header& header) { header.execute = 1; });
    std::fill(descriptor.bytes.begin() + kBodyOffset / 8, descriptor.bytes.end(), 0);
  }
  descriptor.seal();
  if (number == faults_.damaged) descriptor.bytes[number % kDescriptorBytes] ^= 1U << (number % 7);
}

Suspend Driver::launch() {
  const std::int64_t end = job_ends_.front();
  job_ends_.pop_front();
  return cpu_.write(engine_, Register::kRingTail, end % ring_.count);
}

Task Driver::await_completion(Completion& completion) {
  co_await cpu_.await_interrupt(engine_, completion.interrupted);
  co_await cpu_.write(engine_, Register::kInterrupt, 1);
  co_await cpu_.read(engine_, Register::kStatus, completion.status);
}

Task Driver::run(Job job, Completion& completion) {
  co_await stage(std::move(job));
  co_await launch();
  co_await await_completion(completion);
}

Task Driver::await_armed() {
  for (std::uint32_t awaiting = 0; awaiting == 0;)
    co_await cpu_.read(engine_, Register::kAwaitingFrame, awaiting);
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
