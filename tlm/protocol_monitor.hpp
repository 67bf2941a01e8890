#pragma once

#include "tlm/base_protocol.hpp"

namespace hydrate {

// Sits in any hop, passes every call on unchanged, and throws ProtocolViolation at one that breaks a rule.
class ProtocolMonitor : public sc_core::sc_module, tlm::tlm_fw_transport_if<>, tlm::tlm_bw_transport_if<> {
 public:
  SC_HAS_PROCESS(ProtocolMonitor);
  explicit ProtocolMonitor(const sc_core::sc_module_name& name);

  tlm::tlm_target_socket<> from_initiator{"from_initiator"};
  tlm::tlm_initiator_socket<> to_target{"to_target"};
  sc_core::sc_in<bool> reset{"reset"};

 private:
  using Payload = tlm::tlm_generic_payload;

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(Payload& payload, sc_core::sc_time& delay) override;

  unsigned transport_dbg(Payload& payload) override { return to_target->transport_dbg(payload); }
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override {
    return to_target->get_direct_mem_ptr(payload, dmi);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
    from_initiator->invalidate_direct_mem_ptr(first, last);
  }

  void forget() { rules_.forget(); }
  BaseProtocol::Ticks after(const sc_core::sc_time& delay) const {
    return simcontext()->time_stamp().value() + delay.value();
  }

  BaseProtocol rules_{name()};
};

}  // namespace hydrate
