#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <memory>

#include "model/timing/engine.hpp"
#include "tlm/burst_port.hpp"

namespace hydrate {

// An engine's sockets. Behind them is its model, or its RTL with transactors.
class Block : public sc_core::sc_module {
 public:
  Block(const sc_core::sc_module_name& name, const Context& context);

  // An APB access, called in its setup cycle. It returns in its access cycle.
  tlm_utils::simple_target_socket<Block> control{"control"};
  // Only the pre-processor's is bound. It takes a frame with its first pixel.
  tlm_utils::simple_target_socket_optional<Block> video{"video"};
  sc_core::sc_out<bool> interrupt{"interrupt"};
  sc_core::sc_in<bool> reset{"reset"};
  BurstPort bus;

 protected:
  virtual void access(RegisterAccess& access) = 0;
  virtual void begin_frame(ByteView rgb) = 0;
  virtual void granted(const Grant& grant) = 0;

  const Context& context_;

 private:
  void on_control(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void on_video(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
};

// Turns a payload on the control bus into an access, and has `perform` carry it out.
void serve_register(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay, const Clock& clock,
                    const std::function<void(RegisterAccess&)>& perform);

// Wraps the state machine of the block that the design has at this number.
std::unique_ptr<Block> make_model_block(const Context& context, int number);

}  // namespace hydrate
