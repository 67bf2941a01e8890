#include "tlm/protocol_monitor.hpp"

namespace hydrate {

ProtocolMonitor::ProtocolMonitor(const sc_core::sc_module_name& name) : sc_module(name) {
  from_initiator.bind(*this);
  to_target.bind(*this);
  SC_METHOD(forget);
  sensitive << reset.pos();
  dont_initialize();
}

tlm::tlm_sync_enum ProtocolMonitor::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
  rules_.called(BaseProtocol::Side::kInitiator, payload, phase, after(delay));
  const tlm::tlm_sync_enum status = to_target->nb_transport_fw(payload, phase, delay);
  rules_.returned(payload, status, phase, after(delay));
  return status;
}

tlm::tlm_sync_enum ProtocolMonitor::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
  rules_.called(BaseProtocol::Side::kTarget, payload, phase, after(delay));
  const tlm::tlm_sync_enum status = from_initiator->nb_transport_bw(payload, phase, delay);
  rules_.returned(payload, status, phase, after(delay));
  return status;
}

void ProtocolMonitor::b_transport(Payload& payload, sc_core::sc_time& delay) {
  rules_.blocking_called(payload, after(delay));
  to_target->b_transport(payload, delay);
  rules_.blocking_returned(payload, after(delay));
}

}  // namespace hydrate
