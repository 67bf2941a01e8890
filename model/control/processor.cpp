#include "model/control/processor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hydrate {
namespace {

Cycle cycles(const Design& design, double nanoseconds, Cycle least) {
  return std::max<Cycle>(least, std::llround(nanoseconds * design.clock_mhz / 1e3));
}

}  // namespace

// An APB access has a setup and an access phase, and the bus then rests for a cycle.
Processor::Processor(const Design& design, Software& software, ControlPort& port, Observer& observer)
    : software_(software),
      port_(port),
      observer_(observer),
      interrupt_cycles_(cycles(design, design.cpu.interrupt_ns, 1)),
      register_cycles_(cycles(design, design.cpu.register_ns, 3)),
      descriptor_cycles_(cycles(design, design.cpu.descriptor_ns, 1)) {
  pending_.fill(kNever);
}

void Processor::spawn(Task thread) {
  const auto handle = thread.handle();
  threads_.push_back({std::move(thread), handle, now_});
}

Cycle Processor::next_cycle() const {
  if (halted_) return kNever;
  if (boot_ != kNever) return std::max(free_, boot_);
  return std::max(free_, std::ranges::min_element(threads_, {}, &Thread::ready)->ready);
}

void Processor::step(Cycle now) {
  now_ = now;
  if (std::exchange(boot_, kNever) != kNever) {
    threads_.clear();
    software_.boot(*this);
  }
  running_ = &*std::ranges::min_element(threads_, {}, &Thread::ready);
  running_->ready = kNever;
  running_->parked.resume();
}

void Processor::raise(int line, Cycle raised) {
  if (line != kCameraLine) observer_.on_interrupt(line, raised);
  pending_.at(line) = raised;
  for (Thread& thread : threads_) {
    if (thread.awaited_line == line) thread.ready = raised + interrupt_cycles_;
  }
}

// A thread may be in the middle of an access, so the threads are ended only when the software boots again.
void Processor::reset(Cycle cycle) {
  boot_ = cycle + 1 + interrupt_cycles_;
  std::fill_n(pending_.begin(), kCameraLine, kNever);
}

Suspend Processor::sleep_until(Cycle cycle) {
  running_->ready = std::max(now_, cycle);
  return Suspend(running_->parked);
}

Task Processor::await_interrupt(int line, Cycle& raised) {
  running_->awaited_line = line;
  if (pending_[line] != kNever) running_->ready = std::max(now_, pending_[line] + interrupt_cycles_);
  co_await Suspend(running_->parked);
  running_->awaited_line = -1;
  raised = pending_[line];
  if (line != kCameraLine) pending_[line] = kNever;
}

Task Processor::await_count(const std::int64_t& count, std::int64_t least) {
  if (count >= least) co_return;
  running_->awaited_count = &count;
  running_->least = least;
  co_await Suspend(running_->parked);
}

void Processor::notify() {
  for (Thread& thread : threads_) {
    if (!thread.awaited_count || *thread.awaited_count < thread.least) continue;
    thread.awaited_count = nullptr;
    thread.ready = now_;
  }
}

Suspend Processor::read(int engine, Register offset, std::uint32_t& value) {
  RegisterAccess request{engine, offset, false, 0, now_};
  const Suspend done = access(request);
  value = request.value;
  return done;
}

Suspend Processor::write(int engine, Register offset, std::uint32_t value) {
  RegisterAccess request{engine, offset, true, value, now_};
  return access(request);
}

void Processor::write_memory(Address address, ByteView bytes) {
  port_.write_memory(address, bytes);
  observer_.on_memory_write(address, bytes, now_);
}

Suspend Processor::write_descriptor(Address address, ByteView bytes) {
  write_memory(address, bytes);
  return spend(descriptor_cycles_);
}

Suspend Processor::access(RegisterAccess& access) {
  port_.access(access);
  // What a read gives is undefined if a reset cut it short, but a write may still land.
  if (access.write || boot_ == kNever) observer_.on_register(access);
  return spend(register_cycles_);
}

Suspend Processor::spend(Cycle cycles) {
  running_->ready = free_ = now_ + cycles;
  return Suspend(running_->parked);
}

}  // namespace hydrate
