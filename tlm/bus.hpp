#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <memory>
#include <vector>

#include "tlm/context.hpp"
#include "tlm/payload.hpp"

namespace hydrate {

// The AXI interconnect's sockets. Behind them is its model, or its RTL with transactors.
class Bus : public sc_core::sc_module {
 public:
  Bus(const sc_core::sc_module_name& name, const Context& context);

  // Bound in the order of the engines. A blocking transport passes through untimed.
  tlm_utils::multi_passthrough_target_socket<Bus> masters{"masters"};
  tlm_utils::simple_initiator_socket<Bus> memory{"memory"};
  sc_core::sc_in<bool> reset{"reset"};

 protected:
  virtual void requested(int master, Burst& burst, Cycle valid) = 0;
  tlm::tlm_generic_payload& payload_of(int master) { return *payloads_[master]; }
  void answer(int master, const Grant& grant);

  const Context& context_;

 private:
  tlm::tlm_sync_enum on_request(int master, tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                sc_core::sc_time& delay);
  void pass_through(int master, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  std::vector<tlm::tlm_generic_payload*> payloads_;
};

std::unique_ptr<Bus> make_model_bus(const Context& context);

}  // namespace hydrate
