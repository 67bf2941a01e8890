#include "tlm/dram.hpp"

#include "tlm/payload.hpp"

namespace hydrate {

DramController::DramController(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name), context_(context), timing_(context.design) {
  ports.register_b_transport(this, &DramController::access);
}

void DramController::access(int /*port*/, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const Cycle accepted = context_.clock.after(delay);
  Burst* burst = burst_of(payload);
  if (burst && bursts_ == failed_burst) {
    payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  } else if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  } else {
    sc_core::sc_time dropped;
    storage->b_transport(payload, dropped);
  }
  if (!burst) return;
  if (payload.is_response_error() && payload.is_read()) std::ranges::fill(bytes_of(payload), 0);
  const Cycle answered = timing_.answer(burst->write, burst->address, burst->beats, accepted);
  delay = context_.clock.until(answered + (bursts_++ == late_burst ? 1 : 0));
}

}  // namespace hydrate
