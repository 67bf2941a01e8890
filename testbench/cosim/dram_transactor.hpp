#pragma once

#include <functional>

#include "testbench/cosim/axi_slave.hpp"
#include "tlm/context.hpp"

namespace hydrate {

// Joins the interconnect's AXI port to the DRAM controller, which is always ready for an address.
class DramTransactor {
 public:
  struct Listener {
    std::function<void(const BurstRecord&, ByteView read_data)> accepted;
    std::function<void(int engine, ByteView)> written;
  };

  DramTransactor(const RtlModel& model, const Context& context, tlm::tlm_initiator_socket<>& memory,
                 Listener listener);

  void drive(Cycle now) { slave_.drive(now); }
  void settled(Cycle now) { slave_.take_write_beat(now); }
  void sample(Cycle next);
  void forget_transfers() { slave_.forget_transfers(); }

 private:
  const Context& context_;
  tlm::tlm_initiator_socket<>& memory_;
  Listener listener_;
  AxiSlave slave_;
  Payload payload_;
};

}  // namespace hydrate
