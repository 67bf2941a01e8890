#pragma once

#include <memory>

#include "model/control/camera.hpp"
#include "model/control/processor.hpp"
#include "tlm/accelerator.hpp"
#include "tlm/dram.hpp"

namespace hydrate {

// What surrounds an accelerator: the control processor with its software, the camera, and DRAM's controller.
// The caller binds dram.storage.
class Platform : public sc_core::sc_module, ControlPort {
 public:
  SC_HAS_PROCESS(Platform);
  Platform(const sc_core::sc_module_name& name, const Context& context, Software& software, Camera& camera,
           Accelerator& accelerator);

  // Resets the accelerator at the end of this cycle, as a button would. Call before the simulation.
  void press_reset(Cycle cycle) { button_ = cycle; }
  bool finished() const { return cpu_.halted(); }
  Cycle cycles() const { return cpu_.now(); }
  // Ends the software and the camera where they are.
  void stop() { stopped_ = true; }
  bool stopped() const { return stopped_; }

  DramController dram;

 private:
  void run_processor();
  void run_camera();
  void take_interrupts();
  void run_button();
  void run_reset();

  void access(RegisterAccess& access) override;
  void read_memory(Address address, ByteSpan bytes) override;
  void write_memory(Address address, ByteView bytes) override;
  void start_camera(Cycle first_pixel) override;
  void request_reset() override;

  const Clock& clock_;
  Camera& camera_;
  Observer& observer_;
  Processor cpu_;
  Cycle button_ = kNever;
  bool stopped_ = false;

  tlm_utils::simple_initiator_socket<Platform> control_{"control"};
  tlm_utils::simple_initiator_socket<Platform> memory_{"memory"};
  tlm_utils::simple_initiator_socket<Platform> video_{"video"};
  sc_core::sc_vector<sc_core::sc_signal<bool>> interrupts_;
  sc_core::sc_signal<bool> reset_{"reset"};
  Payload cpu_payload_, frame_payload_;
  sc_core::sc_event interrupted_, camera_started_, reset_requested_;
};

}  // namespace hydrate
