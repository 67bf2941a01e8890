// The control processor: one core, whose threads take turns whenever one waits or has spent some time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/design/design.hpp"
#include "model/timing/burst.hpp"
#include "model/timing/observer.hpp"
#include "model/timing/task.hpp"

namespace hydrate {

// What the processor is wired to. Its path to memory is its own, and does not load the accelerator's bus.
class ControlPort {
 public:
  virtual ~ControlPort() = default;
  virtual void access(RegisterAccess& access) = 0;
  virtual void read_memory(Address address, ByteSpan bytes) = 0;
  virtual void write_memory(Address address, ByteView bytes) = 0;
  virtual void start_camera(Cycle first_pixel) = 0;
};

class Processor {
 public:
  // One line for each engine, and this one, which the camera raises with its last frame.
  static constexpr int kCameraLine = 8;

  Processor(const Design& design, Observer& observer);

  // For the simulator.
  void connect(ControlPort& port) { port_ = &port; }
  Cycle next_cycle() const;
  void step(Cycle now);
  void raise(int line, Cycle raised);
  bool halted() const { return halted_; }

  // For the software.
  void spawn(Task thread);
  void halt() { halted_ = true; }
  Cycle now() const { return now_; }
  ControlPort& port() { return *port_; }
  Suspend read(int engine, Register offset, std::uint32_t& value);
  Suspend write(int engine, Register offset, std::uint32_t value);
  Suspend write_descriptor(Address address, ByteView bytes);
  Task await_interrupt(int line, Cycle& raised);
  // A count that only grows. Whoever raises it calls notify().
  Task await_count(const std::int64_t& count, std::int64_t least);
  void notify();

 private:
  struct Thread {
    Task task;
    std::coroutine_handle<> parked;
    Cycle ready = 0;
    int awaited_line = -1;
    const std::int64_t* awaited_count = nullptr;
    std::int64_t least = 0;
  };

  Suspend access(RegisterAccess& access);
  Suspend spend(Cycle cycles);

  Observer& observer_;
  ControlPort* port_ = nullptr;
  Cycle interrupt_cycles_, register_cycles_, descriptor_cycles_;
  std::vector<Thread> threads_;
  Thread* running_ = nullptr;
  std::array<Cycle, kCameraLine + 1> pending_;
  Cycle now_ = 0;
  Cycle free_ = 0;
  bool halted_ = false;
};

}  // namespace hydrate
