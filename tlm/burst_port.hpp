#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <functional>

#include "tlm/context.hpp"
#include "tlm/payload.hpp"

namespace hydrate {

// A DMA master's side of the base protocol. BEGIN_REQ is annotated to the cycle in which the address is
// valid, END_REQ is its handshake, and BEGIN_RESP is annotated to the burst's completion.
class BurstPort {
 public:
  BurstPort(const Clock& clock, std::function<void(const Grant&)> on_grant)
      : clock_(clock), on_grant_(std::move(on_grant)) {
    socket.register_nb_transport_bw(this, &BurstPort::answer);
  }

  void request(Burst& burst, Cycle valid) {
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = clock_.until(valid);
    turn_ = 1 - turn_;
    socket->nb_transport_fw(payloads_[turn_].carry(burst), phase, delay);
  }

  tlm_utils::simple_initiator_socket<BurstPort> socket{"bus"};

 private:
  tlm::tlm_sync_enum answer(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                            sc_core::sc_time& delay) {
    if (phase == tlm::END_REQ) {
      granted_ = clock_.after(delay);
      return tlm::TLM_ACCEPTED;
    }
    on_grant_({granted_, clock_.after(delay), payload.is_response_error()});
    return tlm::TLM_COMPLETED;
  }

  const Clock& clock_;
  std::function<void(const Grant&)> on_grant_;
  // The next burst is asked for while the last one's response is still being delivered.
  std::array<Payload, 2> payloads_;
  int turn_ = 0;
  Cycle granted_ = 0;
};

}  // namespace hydrate
