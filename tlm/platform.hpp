#pragma once

#include <memory>

#include "model/control/service_flow.hpp"
#include "tlm/accelerator.hpp"
#include "tlm/dram.hpp"

namespace hydrate {

// What surrounds an accelerator: the control processor with its software, the camera, and DRAM's controller.
// The caller binds dram.storage.
class Platform : public sc_core::sc_module, ControlPort {
 public:
  SC_HAS_PROCESS(Platform);
  Platform(const sc_core::sc_module_name& name, const Context& context, const Workload& workload,
           Camera& camera, Accelerator& accelerator);

  const ServiceFlow& flow() const { return flow_; }
  bool finished() const { return cpu_.halted(); }

  DramController dram;

 private:
  void run_processor();
  void run_camera();
  void take_interrupts();

  void access(RegisterAccess& access) override;
  void read_memory(Address address, ByteSpan bytes) override;
  void write_memory(Address address, ByteView bytes) override;
  void start_camera(Cycle first_pixel) override;

  const Clock& clock_;
  Camera& camera_;
  ServiceFlow flow_;
  Processor& cpu_;

  tlm_utils::simple_initiator_socket<Platform> control_{"control"};
  tlm_utils::simple_initiator_socket<Platform> memory_{"memory"};
  tlm_utils::simple_initiator_socket<Platform> video_{"video"};
  sc_core::sc_vector<sc_core::sc_signal<bool>> interrupts_;
  Payload cpu_payload_, frame_payload_;
  sc_core::sc_event interrupted_, camera_started_;
};

}  // namespace hydrate
