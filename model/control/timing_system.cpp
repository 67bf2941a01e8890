#include "model/control/timing_system.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <stdexcept>

#include "model/timing/blocks.hpp"
#include "model/timing/dram.hpp"
#include "model/timing/interconnect.hpp"
#include "model/timing/memory.hpp"

namespace hydrate {

class TimingSystem : ControlPort {
 public:
  TimingSystem(const Workload& workload, Software& software, Camera& camera, Observers& observers)
      : design_(workload.design),
        camera_(camera),
        observer_(observers),
        software_(software),
        cpu_(design_, software, *this, observers),
        bus_(design_, observers),
        dram_(design_),
        memory_(workload.program.memory_bytes) {
    wakes_.fill(kNever);
    for (int number = 0; number < design_.engines(); ++number) {
      engines_.at(number) = make_engine({design_, number, false, observers});
      engines_[number]->start(seats_.emplace_back(*this, number));
    }
    pre_ = &dynamic_cast<Pre&>(*engines_[Design::kPreEngine]);
  }

  void run() {
    while (!cpu_.halted()) step();
  }

  // Takes the bursts that are due, and then the next other event.
  void step() {
    Cycle& wake = *std::ranges::min_element(wakes_);
    const Cycle frame = std::max(camera_.next_cycle(), camera_.period() == 0 ? pre_->awaiting_from() : 0);
    const Cycle now = std::min({wake, frame, cpu_.next_cycle()});
    if (bus_.next_decision() < now && !arbitrate_before(now)) return;
    if (now == kNever) throw std::logic_error("the timing model is deadlocked: " + software_.unfinished());
    if (now == wake) {
      wake = kNever;
      engines_[&wake - wakes_.data()]->wake();
    } else if (now == frame) {
      const ByteView rgb = camera_.send();
      observer_.on_frame(rgb, now);
      pre_->begin_frame(rgb, now);
      if (camera_.ended()) cpu_.raise(Processor::kCameraLine, now);
    } else {
      cpu_.step(now);
    }
  }

  bool has_dropped() const { return pre_->dropped_frames() > 0; }
  std::int64_t bursts() const { return bursts_; }

 private:
  struct Seat : EngineHost {
    Seat(TimingSystem& owner, int place) : system(owner), number(place) {}
    void request(Burst& burst, Cycle valid) override { system.bus_.request(number, burst, valid); }
    void wake_at(Cycle cycle) override {
      system.wakes_[number] = cycle;
      system.disturbed_ = true;
    }
    void set_interrupt(bool level, Cycle from) override {
      if (level) system.cpu_.raise(number, from);
    }

    TimingSystem& system;
    int number;
  };

  // Most events are bursts, and only an engine's last one brings another event nearer. False if one did.
  [[gnu::flatten, gnu::noinline]] bool arbitrate_before(Cycle limit) {
    for (disturbed_ = false; bus_.next_decision() < limit && !disturbed_;) arbitrate();
    return !disturbed_;
  }

  void arbitrate() {
    bus_.arbitrate(
        bus_.next_decision(),
        [&](int master, Cycle accepted) {
          ++bursts_;
          const Burst& burst = bus_.burst_of(master);
          if (burst.data) [[unlikely]]
            memory_.read(burst.address, {burst.data, static_cast<std::size_t>(burst.bytes)});
          return DramAnswer{dram_.answer(burst.write, burst.address, burst.beats, accepted)};
        },
        [&](int master, const Grant& grant) {
          if (master == Design::kPreEngine) disturbed_ = true;
          engines_[master]->grant(grant,
                                  [&](Burst& burst, Cycle valid) { bus_.request(master, burst, valid); });
        });
  }

  void access(RegisterAccess& access) override {
    Engine& engine = *engines_.at(access.engine);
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
  Software& software_;
  Processor cpu_;
  Interconnect bus_;
  DramTiming dram_;
  Memory memory_;
  std::deque<Seat> seats_;
  std::array<std::unique_ptr<Engine>, kMostMasters> engines_;
  Pre* pre_ = nullptr;
  std::array<Cycle, kMostMasters> wakes_{};  // per engine
  bool disturbed_ = false;
  std::int64_t bursts_ = 0;
};

void run_timing(const Workload& workload, Software& software, Camera& camera, Observers& observers) {
  TimingSystem(workload, software, camera, observers).run();
}

Measurement run_timing(const Workload& workload, Camera& camera, Observers& observers) {
  ServiceFlow flow(workload, camera, observers);
  run_timing(workload, flow, camera, observers);
  return flow.measurement();
}

TimingTrial::TimingTrial(const Workload& workload, Camera& camera)
    : flow_(workload, camera, observers_),
      system_(std::make_unique<TimingSystem>(workload, flow_, camera, observers_)) {}

TimingTrial::~TimingTrial() = default;

bool TimingTrial::run_without_drop(std::int64_t results) {
  while (std::ssize(flow().results()) < results && !system_->has_dropped()) system_->step();
  return !system_->has_dropped();
}

std::int64_t TimingTrial::bursts() const { return system_->bursts(); }

}  // namespace hydrate
