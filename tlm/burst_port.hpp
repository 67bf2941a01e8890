#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <functional>

#include "tlm/context.hpp"
#include "tlm/payload.hpp"

namespace hydrate {

// A DMA master's side of the base protocol. BEGIN_REQ is annotated to the cycle in which the address is
// valid, END_REQ is its handshake, and BEGIN_RESP is annotated to the burst's completion.
class BurstPort : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(BurstPort);
  BurstPort(const sc_core::sc_module_name& name, const Clock& clock,
            std::function<void(const Grant&)> on_grant)
      : sc_module(name), clock_(clock), on_grant_(std::move(on_grant)) {
    socket.register_nb_transport_bw(this, &BurstPort::answer);
    SC_METHOD(deliver);
    sensitive << answered_;
    dont_initialize();
  }

  void request(Burst& burst, Cycle valid) {
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = clock_.until(valid);
    socket->nb_transport_fw(payload_.carry(burst), phase, delay);
  }

  tlm_utils::simple_initiator_socket<BurstPort> socket{"socket"};

 private:
  tlm::tlm_sync_enum answer(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                            sc_core::sc_time& delay) {
    if (phase == tlm::END_REQ) {
      grant_.granted = clock_.after(delay);
      return tlm::TLM_ACCEPTED;
    }
    grant_.completed = clock_.after(delay);
    grant_.failed = payload.is_response_error();
    answered_.notify();
    return tlm::TLM_COMPLETED;
  }

  // In a process of its own, because the master asks for its next burst at once, and the standard forbids a
  // forward call from inside a backward one.
  void deliver() {
    guarded([&] { on_grant_(grant_); });
  }

  const Clock& clock_;
  std::function<void(const Grant&)> on_grant_;
  Payload payload_;
  Grant grant_;
  sc_core::sc_event answered_;
};

}  // namespace hydrate
