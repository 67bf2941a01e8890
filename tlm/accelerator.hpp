#pragma once

#include <tlm_utils/multi_passthrough_initiator_socket.h>

#include <functional>
#include <memory>
#include <vector>

#include "tlm/block.hpp"
#include "tlm/bus.hpp"
#include "tlm/protocol_monitor.hpp"

namespace hydrate {

// The accelerator's sockets. Behind them are blocks and a bus, or the whole RTL with transactors.
class Accelerator : public sc_core::sc_module {
 public:
  Accelerator(const sc_core::sc_module_name& name, const Design& design)
      : sc_module(name), interrupts("interrupts", design.engines()) {}

  tlm::tlm_target_socket<> control{"control"};
  tlm::tlm_target_socket<> video{"video"};
  tlm::tlm_initiator_socket<> memory{"memory"};
  // High for the cycle at whose end the reset takes effect.
  sc_core::sc_in<bool> reset{"reset"};
  sc_core::sc_vector<sc_core::sc_out<bool>> interrupts;
};

// Joins a block per engine by the data bus, each through a monitor, and decodes the control bus.
class BlockAccelerator : public Accelerator {
 public:
  using MakeBlock = std::function<std::unique_ptr<Block>(const Context&, int)>;
  using MakeBus = std::function<std::unique_ptr<Bus>(const Context&)>;

  BlockAccelerator(const sc_core::sc_module_name& name, const Context& context,
                   const MakeBlock& make_block = make_model_block, const MakeBus& make_bus = make_model_bus);

 private:
  void decode(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  tlm_utils::simple_target_socket<BlockAccelerator> decoder_in_{"decoder_in"};
  tlm_utils::multi_passthrough_initiator_socket<BlockAccelerator> decoder_out_{"decoder_out"};
  std::unique_ptr<Bus> bus_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<std::unique_ptr<ProtocolMonitor>> monitors_;
};

}  // namespace hydrate
