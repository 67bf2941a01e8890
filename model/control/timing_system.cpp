#include "model/control/timing_system.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "model/timing/blocks.hpp"
#include "model/timing/dram.hpp"
#include "model/timing/interconnect.hpp"
#include "model/timing/memory.hpp"

namespace hydrate {
namespace {

class TimingSystem : ControlPort {
 public:
  TimingSystem(const Workload& workload, Camera& camera, Observers& observers)
      : design_(workload.design),
        camera_(camera),
        observer_(observers),
        flow_(workload, camera, observers),
        cpu_(design_, flow_, *this, observers),
        bus_(design_, observers),
        dram_(design_),
        memory_(workload.program.memory_bytes) {
    for (int number = 0; number < design_.engines(); ++number) {
      seats_.push_back(
          std::make_unique<Seat>(*this, number, make_engine({design_, number, false, observers})));
    }
  }

  const ServiceFlow& run() {
    auto& pre = dynamic_cast<Pre&>(*seats_[Design::kPreEngine]->engine);
    while (!cpu_.halted()) {
      Seat& sleeper = **std::ranges::min_element(seats_, {}, &Seat::wake);
      const Cycle frame = std::max(camera_.next_cycle(), camera_.period() == 0 ? pre.awaiting_from() : 0);
      const Cycle software = cpu_.next_cycle();
      const Cycle now = std::min({sleeper.wake, frame, software});
      if (bus_.next_decision() < now) {
        arbitrate_before(now);
      } else if (now == kNever) {
        throw std::logic_error("the timing model is deadlocked: " + flow_.unfinished());
      } else if (now == sleeper.wake) {
        sleeper.wake = kNever;
        sleeper.engine->wake();
      } else if (now == frame) {
        const ByteView rgb = camera_.send();
        observer_.on_frame(rgb, now);
        pre.begin_frame(rgb, now);
        if (camera_.ended()) cpu_.raise(Processor::kCameraLine, now);
      } else {
        cpu_.step(now);
      }
    }
    return flow_;
  }

 private:
  struct Seat final : EngineHost {
    Seat(TimingSystem& owner, int place, std::unique_ptr<Engine> block)
        : system(owner), number(place), engine(std::move(block)) {
      engine->start(*this);
    }
    void request(Burst& burst, Cycle valid) override { system.bus_.request(number, burst, valid); }
    void wake_at(Cycle cycle) override {
      wake = cycle;
      system.disturbed_ = true;
    }
    void set_interrupt(bool level, Cycle from) override {
      if (level) system.cpu_.raise(number, from);
    }

    TimingSystem& system;
    int number;
    std::unique_ptr<Engine> engine;
    Cycle wake = kNever;
  };

  // Most events are bursts, and only an engine's last one brings another event nearer.
  [[gnu::flatten, gnu::noinline]] void arbitrate_before(Cycle limit) {
    for (disturbed_ = false; bus_.next_decision() < limit && !disturbed_;) arbitrate();
  }

  void arbitrate() {
    bus_.arbitrate(
        bus_.next_decision(),
        [&](int master, Cycle accepted) {
          const Burst& burst = bus_.burst_of(master);
          if (burst.data) memory_.read(burst.address, {burst.data, static_cast<std::size_t>(burst.bytes)});
          return DramAnswer{
              dram_.answer(burst.write, burst.address & -design_.bus_bytes(), burst.beats, accepted)};
        },
        [&](int master, const Grant& grant) {
          if (master == Design::kPreEngine) disturbed_ = true;
          Seat& seat = *seats_[master];
          seat.engine->grant(grant, seat);
        });
  }

  void access(RegisterAccess& access) override {
    Engine& engine = *seats_.at(access.engine)->engine;
    if (access.write) return engine.write_register(access.offset, access.value, access.cycle);
    access.value = engine.read_register(access.offset, access.cycle);
  }
  void read_memory(Address address, ByteSpan bytes) override { memory_.read(address, bytes); }
  void write_memory(Address address, ByteView bytes) override { memory_.write(address, bytes); }
  void start_camera(Cycle first_pixel) override { camera_.start(first_pixel); }
  void request_reset() override { throw std::logic_error("a fault in a simulation that has none"); }

  const Design& design_;
  Camera& camera_;
  Observer& observer_;
  ServiceFlow flow_;
  Processor cpu_;
  Interconnect bus_;
  DramTiming dram_;
  Memory memory_;
  std::vector<std::unique_ptr<Seat>> seats_;
  bool disturbed_ = false;
};

struct BurstCounter : Observer {
  void on_burst(const BurstRecord& /*burst*/) override { ++bursts; }
  std::int64_t bursts = 0;
};

// Cycles by which latency grows from frame to frame, past the first quarter of a run.
Cycle drift(const std::vector<FrameResult>& results) {
  const std::int64_t part = std::ssize(results) * 3 / 8;
  Cycle growth = 0;
  for (auto late = results.end() - part; late != results.end(); ++late)
    growth += late->latency - late[-part].latency;
  return growth / (part * part);
}

}  // namespace

Measurement run_timing(const Workload& workload, Camera& camera, Observers& observers) {
  return TimingSystem(workload, camera, observers).run().measurement();
}

// A camera that waits for the pipeline fills every queue, and results then come at the pipeline's own pace.
// A steady camera lines the engines up differently, so that pace is only a first guess. It is slowed until a
// trial drops no frame and its latency stands still, and a margin covers what a short trial cannot see.
Pace find_pace(const Design& design, const Program& program, bool trains) {
  constexpr int kFilling = 4;
  constexpr int kSteady = 4;
  constexpr int kDraining = 4;
  constexpr int kFrames = kFilling + kSteady + kDraining;
  constexpr std::int64_t kTrialBursts = 200'000;
  constexpr Cycle kMarginShare = 1000;
  constexpr Cycle kJitterShare = 8;
  const Workload workload{design, program, false, trains ? 1 : 0};

  Camera waiting(design, nullptr, workload.training_frames + kFrames, 0);
  BurstCounter counter;
  Observers observers;
  observers.add(counter);
  TimingSystem system(workload, waiting, observers);
  const std::vector<Cycle>& results = system.run().result_cycles();
  Cycle period = ceil_div(results[kFilling + kSteady - 1] - results[kFilling - 1], kSteady);
  period = std::max(period, Cycle{design.camera.width} * design.camera.height);

  const std::int64_t frames = std::clamp<std::int64_t>(kTrialBursts * kFrames / counter.bursts, kFrames, 200);
  Cycle worst_growth = 0;
  Cycle slowed = 0;
  for (Cycle most_step = ceil_div(period, 2 * kMarginShare);; most_step = std::min(2 * most_step, period)) {
    Camera steady(design, nullptr, workload.training_frames + frames + kDraining, period);
    Observers none;
    Measurement trial = run_timing(workload, steady, none);
    if (trial.dropped_frames > 0) {
      period += most_step;
      continue;
    }
    trial.results.resize(frames);  // the last ones have the bus to themselves
    const Cycle growth = drift(trial.results);
    worst_growth = std::max(worst_growth, growth);
    // A queue's growth falls by as much as the period rises. What outlasts that many times over is jitter.
    if (growth <= period / (4 * kMarginShare) || slowed >= kJitterShare * worst_growth)
      return {period + ceil_div(period, kMarginShare), results.front()};
    period += std::min(growth, most_step);
    slowed += std::min(growth, most_step);
  }
}

}  // namespace hydrate
