// What can be seen of a running system from outside. The TLM and the RTL's harness report the same events.
#pragma once

#include <cstdint>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/interface/activity.hpp"
#include "model/interface/registers.hpp"

namespace hydrate {

// At the DRAM's port.
struct BurstRecord {
  int engine = 0;
  bool write = false;
  Address address = 0;  // of the first beat
  int beats = 0;
  Cycle accepted = 0;
  Cycle last_beat = 0;
  Cycle completed = 0;
  bool failed = false;
  bool operator==(const BurstRecord&) const = default;
};

// What the software means a descriptor to work on.
struct Place {
  int engine = 0;
  int tag = 0;
  std::int64_t frame = 0;  // counts the frames in the pipeline, not the camera's
  int step = 0;            // of the frame's window
};

// When some bytes of an output left the datapath.
struct Stamp {
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
  Cycle cycle = 0;
};

struct Retirement {
  int engine = 0;
  int tag = 0;
  Cycle cycle = 0;    // the first in which the ring's head has moved
  Activity counters;  // since reset
  ByteView computed;  // nnpe: the output; hd: the encoded vector
  ByteView stored;
  std::uint32_t faults = 0;                               // as in the status register
  std::span<const Stamp> computed_stamps, stored_stamps;  // from RTL only
};

struct RegisterAccess {
  int engine = 0;
  Register offset{};
  bool write = false;
  std::uint32_t value = 0;
  Cycle cycle = 0;  // of the setup phase
  bool operator==(const RegisterAccess&) const = default;
};

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_burst(const BurstRecord& /*burst*/) {}
  virtual void on_retirement(const Retirement& /*retirement*/) {}
  virtual void on_interrupt(int /*engine*/, Cycle /*raised*/) {}
  virtual void on_register(const RegisterAccess& /*access*/) {}
  // The accelerator is reset at the end of this cycle. Bursts and descriptors in flight never complete.
  virtual void on_reset(Cycle /*cycle*/) {}
  // The software writes to memory, or the camera begins a frame.
  virtual void on_memory_write(Address /*address*/, ByteView /*bytes*/, Cycle /*cycle*/) {}
  virtual void on_frame(ByteView /*rgb*/, Cycle /*first_pixel*/) {}
  // The drivers have put a descriptor in its ring.
  virtual void on_stage(const Place& /*place*/) {}
  // The drivers have learnt which of the camera's frames this one of the pipeline's is.
  virtual void on_capture(std::int64_t /*frame*/, std::int64_t /*camera_frame*/) {}
};

class Observers : public Observer {
 public:
  void add(Observer& observer) {
    add_except_bursts(observer);
    of_bursts_.push_back(&observer);
  }
  // Nearly all events are bursts, so a run is faster if nobody hears them.
  void add_except_bursts(Observer& observer) { all_.push_back(&observer); }
  bool hear_bursts() const { return !of_bursts_.empty(); }

  void on_burst(const BurstRecord& burst) override {
    for (Observer* observer : of_bursts_) observer->on_burst(burst);
  }
  void on_retirement(const Retirement& retirement) override { tell(&Observer::on_retirement, retirement); }
  void on_interrupt(int engine, Cycle raised) override { tell(&Observer::on_interrupt, engine, raised); }
  void on_register(const RegisterAccess& access) override { tell(&Observer::on_register, access); }
  void on_reset(Cycle cycle) override { tell(&Observer::on_reset, cycle); }
  void on_memory_write(Address address, ByteView bytes, Cycle cycle) override {
    tell(&Observer::on_memory_write, address, bytes, cycle);
  }
  void on_frame(ByteView rgb, Cycle first_pixel) override { tell(&Observer::on_frame, rgb, first_pixel); }
  void on_stage(const Place& place) override { tell(&Observer::on_stage, place); }
  void on_capture(std::int64_t frame, std::int64_t camera_frame) override {
    tell(&Observer::on_capture, frame, camera_frame);
  }

 private:
  template <typename Event, typename... Args>
  void tell(Event event, const Args&... args) {
    for (Observer* observer : all_) (observer->*event)(args...);
  }

  std::vector<Observer*> all_, of_bursts_;
};

}  // namespace hydrate
