// What every engine does around its datapath, as rtl/common/engine_shell.sv does: it fetches a descriptor,
// runs up to three loads, executes, stores and retires. An engine is one sequence that works out its cycles
// ahead of time, and pauses only for a run of bursts, a doorbell, a frame, or its own retirement.
#pragma once

#include <cstdint>
#include <memory>

#include "model/design/design.hpp"
#include "model/interface/descriptor.hpp"
#include "model/timing/burst_splitter.hpp"
#include "model/timing/observer.hpp"
#include "model/timing/task.hpp"

namespace hydrate {

// An engine's surroundings: a SystemC module, or the plain timing system.
class EngineHost {
 public:
  virtual ~EngineHost() = default;
  virtual void request(Burst& burst, Cycle valid) = 0;  // answered by Engine::grant
  virtual void wake_at(Cycle cycle) = 0;                // answered by Engine::wake
  virtual void set_interrupt(bool level, Cycle from) = 0;
};

// A register whose latest change may lie ahead of the cycle that is asked about.
class Registered {
 public:
  void set(std::uint32_t value, Cycle from) {
    before_ = after_;
    after_ = value;
    from_ = from;
  }
  std::uint32_t at(Cycle cycle) const { return cycle >= from_ ? after_ : before_; }
  std::uint32_t latest() const { return after_; }
  Cycle changed() const { return from_; }

 private:
  std::uint32_t before_ = 0;
  std::uint32_t after_ = 0;
  Cycle from_ = 0;
};

struct EngineSetup {
  const Design& design;
  int number;
  bool with_values;
  Observer& observer;
};

class Engine {
 public:
  explicit Engine(const EngineSetup& setup);
  virtual ~Engine() = default;

  void start(EngineHost& host);
  // `request` does what the host's does, and spares most bursts an indirect call.
  template <typename Request>
  void grant(const Grant& grant, Request request) {
    if (grant.failed) faults_ |= kBusError;
    if (copy_) merge_copy();
    if (!splitter_.advance()) return finish_run(grant);
    request(splitter_.burst, splitter_.burst.write ? grant.completed + 2 : grant.granted + 1);
  }
  void wake() { parked_.resume(); }

  // `setup` is the access's first cycle on the control bus.
  virtual std::uint32_t read_register(Register offset, Cycle setup) const;
  void write_register(Register offset, std::uint32_t value, Cycle setup);

 protected:
  // Runs the datapath from its start pulse. Leaves `now` at its done pulse.
  virtual Task execute(Cycle& now) = 0;
  // Whether the descriptor's loop counts suit the datapath.
  virtual bool legal() const = 0;
  static bool counts_up_to(std::int64_t count, std::int64_t most) { return count != 0 && count <= most; }
  // With values only.
  virtual ByteSpan load_target(int load, std::int64_t bytes) = 0;
  virtual ByteSpan store_source(std::int64_t bytes) = 0;
  virtual ByteView computed() const { return {}; }
  // Cycles from the store's asking for a word to its having it.
  virtual int store_latency() const { return 1; }

  // Reads a run of beats, asked for in cycle `asked`. Leaves the last one's cycle in last_beat().
  // `copy`, if any, says which version `target` holds, and learns whether that still stands.
  [[nodiscard]] Suspend read(Address address, std::int64_t beats, std::uint8_t* target, Cycle asked,
                             HeldCopy* copy = nullptr);
  Cycle last_beat() const { return last_beat_; }

  Suspend pause() { return Suspend(parked_); }
  const Descriptor& descriptor() const { return descriptor_; }
  const Header& header() const { return header_; }

  const Design& design_;
  const bool with_values_;
  Activity counters_;

 private:
  Task serve();
  bool pending(std::uint32_t tail, std::uint32_t status) const;
  Task load(Cycle& now);
  Task store(Cycle& now, ByteSpan bytes);
  void merge_copy();
  void finish_run(const Grant& last) {
    if (splitter_.burst.write) {
      last_response_ = last.completed;
    } else {
      reader_free_ = last.granted + 1;
      last_beat_ = last.completed;
    }
    parked_.resume();
  }

  const int number_;
  Observer& observer_;
  EngineHost* host_ = nullptr;
  Task sequence_;
  std::coroutine_handle<> parked_;

  BurstSplitter splitter_;
  HeldCopy* copy_ = nullptr;  // of the run in progress
  Cycle last_response_ = 0;
  Cycle reader_free_ = 0;
  Cycle last_beat_ = 0;

  std::uint32_t ring_base_ = 0;
  std::uint32_t ring_entries_ = 0;
  Registered tail_, head_, interrupt_, status_;
  std::uint32_t faults_ = 0;  // of the descriptor that is running
  Cycle last_write_ = 0;
  bool awaiting_doorbell_ = false;

  Descriptor descriptor_;
  Header header_;
};

// Makes the block that the design has at setup.number.
std::unique_ptr<Engine> make_engine(const EngineSetup& setup);

}  // namespace hydrate
