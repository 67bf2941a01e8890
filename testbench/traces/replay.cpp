#include "testbench/traces/replay.hpp"

#include <stdexcept>

#include "testbench/cosim/system.hpp"
#include "testbench/traces/transcriber.hpp"

namespace hydrate {
namespace {

class RecordedClip : public FrameSource {
 public:
  explicit RecordedClip(const Trace& trace) : reader_(trace.path) {}

  std::optional<Picture> next() override {
    for (TraceEvent event = reader_.next(); event.kind != EventKind::kEnd; event = reader_.next()) {
      const auto& camera = reader_.header().design.camera;
      if (event.kind != EventKind::kFrame) continue;
      return Picture{.width = camera.width, .height = camera.height, .rgb = std::move(event.data)};
    }
    return std::nullopt;
  }

 private:
  TraceReader reader_;
};

// Stands in for the software. It uses the processor's wires from threads of its own, so that each thing
// happens in the trace's cycle, however long the processor would have taken.
class Player : public sc_core::sc_module, public Software {
 public:
  SC_HAS_PROCESS(Player);
  Player(const sc_core::sc_module_name& name, const Trace& trace, Observer& observer,
         const Progress& progress)
      : sc_module(name), trace_(trace), observer_(observer), progress_(progress) {
    SC_THREAD(play);
    set_stack_size(kThreadStackBytes);
    SC_THREAD(access_registers);
    set_stack_size(kThreadStackBytes);
    SC_METHOD(stop);
    sensitive << stop_due_;
    dont_initialize();
  }

  // Some cycles on, so that the last access completes, and a waveform shows what followed.
  void stop_after(Cycle cycles) { stop_due_.notify(clock_.until(clock_.now() + cycles)); }

  void boot(Processor& cpu) override {
    port_ = &cpu.port();
    cpu.spawn(idle());
    booted_.notify();
  }
  std::string unfinished() const override { return {}; }

 private:
  static Task idle() { co_return; }
  void stop() { sc_core::sc_pause(); }

  void play() {
    guarded([&] {
      if (!port_) wait(booted_);
      if (trace_.frames > 0) port_->start_camera(trace_.first_frame);
      while (event_.kind != EventKind::kEnd) {
        event_ = reader_.next();
        wait(clock_.until(event_.cycle));
        apply(event_);
        progress_("replaying cycles", event_.cycle, trace_.end);
      }
      stop_after(2);
    });
  }

  void apply(const TraceEvent& event) {
    if (event.kind == EventKind::kPoke) port_->write_memory(event.field("address"), event.data);
    if (event.kind == EventKind::kReset) port_->request_reset();
    if (!event.is_access()) return;
    const bool write = event.kind == EventKind::kWrite;
    access_ = {event.engine, static_cast<Register>(event.field("offset")), write,
               write ? static_cast<std::uint32_t>(event.field("value")) : 0, event.cycle};
    access_due_.notify(sc_core::SC_ZERO_TIME);
  }

  void access_registers() {
    guarded([&] {
      for (;;) {
        wait(access_due_);
        port_->access(access_);
        observer_.on_register(access_);
      }
    });
  }

  const Trace& trace_;
  Observer& observer_;
  const Progress& progress_;
  Clock clock_{trace_.header.design.clock_mhz};
  // Not on play()'s stack, which is never unwound if the replay stops short.
  TraceReader reader_{trace_.path};
  TraceEvent event_;
  ControlPort* port_ = nullptr;
  RegisterAccess access_;
  sc_core::sc_event booted_, access_due_, stop_due_;
};

}  // namespace

ReplayResult replay_trace(const Trace& trace, const std::set<std::string>& rtl_blocks, const RtlOptions& rtl,
                          const Progress& progress) {
  constexpr Cycle kAftermath = 200;
  const Design& design = trace.header.design;
  const SystemSetup setup{.design = design,
                          .memory_bytes = trace.header.memory_bytes,
                          .patience = trace.end + kAftermath,
                          .rtl = build_parts(design, rtl_blocks, rtl, progress)};
  Observers observers;
  Player player("player", trace, observers, progress);
  TraceChecker checker(trace.path);
  Transcriber transcriber([&](const TraceEvent& seen) {
    checker.check(seen);
    if (checker.result().difference && sc_core::sc_get_status() == sc_core::SC_RUNNING) {
      player.stop_after(kAftermath);
    }
  });
  observers.add(transcriber);
  Camera camera(design, std::make_unique<RecordedClip>(trace), trace.frames, trace.frame_period);
  System system("system", setup, player, camera, observers);
  system.platform().dram.failed_burst = trace.header.failed_burst;
  try {
    run_simulation();
  } catch (const std::logic_error& error) {
    if (!checker.result().difference) {
      refuse(
          "{}:{}: by this line, a descriptor's sizes contradict each other, which the model cannot run: {}",
          trace.path.string(), checker.line(), error.what());
    }
  }

  transcriber.finish(trace.end);
  ReplayResult result = checker.result();
  // The processor never halts, so only a failure of the RTL's own counts.
  if (const auto failure = system.failure(); failure && !failure->hung && failure->cycle < trace.end) {
    if (result.difference && result.difference->cycle < failure->cycle) return result;
    result.difference = {result.difference ? result.difference->line : checker.line(), failure->cycle,
                         "RTL: " + failure->what};
  }
  return result;
}

}  // namespace hydrate
