#include "tlm/platform.hpp"

namespace hydrate {

Platform::Platform(const sc_core::sc_module_name& name, const Context& context, Software& software,
                   Camera& camera, Accelerator& accelerator)
    : sc_module(name),
      dram("dram", context),
      clock_(context.clock),
      camera_(camera),
      observer_(context.observers),
      cpu_(context.design, software, *this, observer_),
      interrupts_("interrupts", context.design.engines()) {
  accelerator.reset.bind(reset_);
  control_.bind(accelerator.control);
  video_.bind(accelerator.video);
  memory_.bind(dram.ports);
  accelerator.memory.bind(dram.ports);
  accelerator.interrupts.bind(interrupts_);

  SC_THREAD(run_processor);
  set_stack_size(kThreadStackBytes);
  SC_THREAD(run_camera);
  set_stack_size(kThreadStackBytes);
  SC_THREAD(run_button);
  SC_THREAD(run_reset);
  set_stack_size(kThreadStackBytes);
  SC_METHOD(take_interrupts);
  for (std::size_t line = 0; line < interrupts_.size(); ++line)
    sensitive << interrupts_[line].posedge_event();
  dont_initialize();
}

void Platform::run_processor() {
  guarded([&] {
    while (!cpu_.halted() && !stopped_) {
      const Cycle next = cpu_.next_cycle();
      if (next == kNever) {
        wait(interrupted_);
      } else if (next > clock_.now()) {
        wait(clock_.until(next), interrupted_);
      } else {
        cpu_.step(clock_.now());
      }
    }
  });
}

void Platform::run_camera() {
  guarded([&] {
    wait(camera_started_);
    while (!camera_.ended() && !stopped_) {
      wait(clock_.until(camera_.next_cycle()));
      const ByteView rgb = camera_.send();
      observer_.on_frame(rgb, clock_.now());
      transport(*video_[0], frame_payload_.write(0, rgb));
    }
    cpu_.raise(Processor::kCameraLine, clock_.now());
    interrupted_.notify();
  });
}

void Platform::run_button() {
  if (button_ == kNever) return;
  wait(clock_.until(button_));
  if (!cpu_.halted()) request_reset();
}

void Platform::request_reset() { reset_requested_.notify(clock_.until(clock_.now(), Turn::kReset)); }

void Platform::run_reset() {
  guarded([&] {
    for (;;) {
      wait(reset_requested_);
      const Cycle now = clock_.now();
      reset_.write(true);
      dram.reset();
      cpu_.reset(now);
      observer_.on_reset(now);
      interrupted_.notify();
      wait(clock_.until(now + 1));
      reset_.write(false);
    }
  });
}

void Platform::take_interrupts() {
  guarded([&] {
    for (int line = 0; line < static_cast<int>(interrupts_.size()); ++line) {
      if (interrupts_[line].posedge()) cpu_.raise(line, clock_.next_edge());
    }
    interrupted_.notify();
  });
}

void Platform::access(RegisterAccess& access) {
  const Address address = access.engine * kEngineWindowBytes + static_cast<std::uint32_t>(access.offset);
  const ByteSpan value(reinterpret_cast<std::uint8_t*>(&access.value), sizeof access.value);
  transport(*control_[0],
            access.write ? cpu_payload_.write(address, value) : cpu_payload_.read(address, value));
}

void Platform::read_memory(Address address, ByteSpan bytes) {
  transport(*memory_[0], cpu_payload_.read(address, bytes));
}

void Platform::write_memory(Address address, ByteView bytes) {
  transport(*memory_[0], cpu_payload_.write(address, bytes));
}

void Platform::start_camera(Cycle first_pixel) {
  camera_.start(first_pixel);
  camera_started_.notify(sc_core::SC_ZERO_TIME);
}

}  // namespace hydrate
