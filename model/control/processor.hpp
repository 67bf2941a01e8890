// The control processor: one core, whose threads take turns whenever one waits or has spent some time.
#pragma once

#include <array>
#include <cstdint>
#include <string>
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
  // Resets the accelerator at the end of this cycle, and restarts the software.
  virtual void request_reset() = 0;
};

class Processor;

// What runs on the processor.
class Software {
 public:
  virtual ~Software() = default;
  // Spawns the threads, at power-on and after each reset. Memory and this object keep their contents.
  virtual void boot(Processor& cpu) = 0;
  // Says who waits for whom, for a run that has stopped short.
  virtual std::string unfinished() const = 0;
};

class Processor {
 public:
  // One line for each engine, and this one, which the camera raises for good with its last frame.
  static constexpr int kCameraLine = 8;

  Processor(const Design& design, Software& software, ControlPort& port, Observer& observer);

  // For the simulator.
  Cycle next_cycle() const;
  void step(Cycle now);
  void raise(int line, Cycle raised);
  void reset(Cycle cycle);
  bool halted() const { return halted_; }

  // For the software.
  void spawn(Task thread);
  void halt() { halted_ = true; }
  Cycle now() const { return now_; }
  ControlPort& port() { return port_; }
  Suspend read(int engine, Register offset, std::uint32_t& value);
  Suspend write(int engine, Register offset, std::uint32_t value);
  void write_memory(Address address, ByteView bytes);
  Suspend write_descriptor(Address address, ByteView bytes);
  Suspend sleep_until(Cycle cycle);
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

  Software& software_;
  ControlPort& port_;
  Observer& observer_;
  Cycle interrupt_cycles_, register_cycles_, descriptor_cycles_;
  std::vector<Thread> threads_;
  Thread* running_ = nullptr;
  std::array<Cycle, kCameraLine + 1> pending_;
  Cycle now_ = 0;
  Cycle free_ = 0;
  Cycle boot_ = 0;  // kNever while the software runs
  bool halted_ = false;
};

}  // namespace hydrate
