#pragma once

#include <tlm_utils/simple_target_socket.h>

#include "model/timing/memory.hpp"
#include "tlm/payload.hpp"

namespace hydrate {

// DRAM's contents as a target. It tells a master that bytes it holds are unchanged, instead of copying them.
// A plain one does not, and so behaves as someone else's memory would.
class Storage : public sc_core::sc_module {
 public:
  Storage(const sc_core::sc_module_name& name, Address bytes, bool plain)
      : sc_module(name), memory_(bytes), plain_(plain) {
    socket.register_b_transport(this, &Storage::access);
  }

  tlm_utils::simple_target_socket<Storage> socket{"socket"};

 private:
  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const auto address = static_cast<Address>(payload.get_address());
    if (!memory_.holds(address, payload.get_data_length())) {
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    if (payload.is_write()) {
      memory_.write(address, bytes_of(payload));
    } else if (Burst* burst = burst_of(payload); burst && !plain_) {
      memory_.read(address, bytes_of(payload), burst->copy);
    } else {
      memory_.read(address, bytes_of(payload));
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  Memory memory_;
  bool plain_;
};

}  // namespace hydrate
