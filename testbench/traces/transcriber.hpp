#pragma once

#include <functional>
#include <map>

#include "model/timing/observer.hpp"
#include "testbench/traces/event.hpp"

namespace hydrate {

// Turns what is observed into a trace's events. The model and the RTL tell of the same things at different
// moments, so events are held until their cycle is surely past, and handed on in one order.
class Transcriber : public Observer {
 public:
  using Sink = std::function<void(const TraceEvent&)>;
  explicit Transcriber(Sink sink) : sink_(std::move(sink)) {}

  // Hands on what came before this cycle, and then the end.
  void finish(Cycle end);

  void on_burst(const BurstRecord& burst) override;
  void on_retirement(const Retirement& retirement) override;
  void on_interrupt(int engine, Cycle raised) override;
  void on_register(const RegisterAccess& access) override;
  void on_reset(Cycle cycle) override;
  void on_memory_write(Address address, ByteView bytes, Cycle cycle) override;
  void on_frame(ByteView rgb, Cycle first_pixel) override;

 private:
  void hold(Cycle cycle, EventKind kind, int engine, const std::vector<std::int64_t>& values = {},
            ByteView data = {});
  void release_before(Cycle cycle);

  Sink sink_;
  std::multimap<decltype(TraceEvent().order()), TraceEvent> held_;
};

}  // namespace hydrate
