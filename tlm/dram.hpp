#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <memory>
#include <optional>

#include "model/timing/dram.hpp"
#include "tlm/context.hpp"

namespace hydrate {

// Gives bursts DRAM's timing. The bytes are in the storage behind it, which may be any b_transport
// target: a delay that the storage annotates is dropped, since the time is accounted for here.
class DramController : public sc_core::sc_module {
 public:
  DramController(const sc_core::sc_module_name& name, const Context& context);

  tlm_utils::multi_passthrough_target_socket<DramController> ports{"ports"};
  tlm_utils::simple_initiator_socket<DramController> storage{"storage"};

  // Faults, by the burst's number.
  std::optional<std::int64_t> late_burst;    // is answered a cycle late
  std::optional<std::int64_t> failed_burst;  // gets an error response

  // The controller forgets its open rows and its queue with the accelerator's reset.
  void reset() { timing_ = DramTiming(context_.design); }

 private:
  void access(int port, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  const Context& context_;
  DramTiming timing_;
  std::int64_t bursts_ = 0;
};

}  // namespace hydrate
