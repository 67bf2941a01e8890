#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "model/timing/observer.hpp"
#include "testbench/cosim/rtl_model.hpp"
#include "tlm/payload.hpp"

namespace hydrate {

// The data channels of a slave on an RTL master's AXI port. Its owner handles the address channels, and
// tells it when each burst is to complete.
class AxiSlave {
 public:
  struct Listener {
    std::function<void(const BurstRecord&)> completed;
    std::function<void(int engine, ByteView)> written;
  };

  // A single engine's port has no IDs and no RLAST. Written data goes to `memory`, untimed.
  AxiSlave(const RtlModel& model, bool single_engine, tlm::tlm_initiator_socket<>& memory, Listener listener);

  // The burst that the master offers on an address channel, if it does.
  std::optional<BurstRecord> offered(bool write, int engine) const;
  const Pin& ready(bool write) const { return write ? write_.ready : read_.ready; }

  void add_read(const BurstRecord& burst, Bytes data) { reads_.push_back({burst, std::move(data)}); }
  // Beats are taken from the cycle in which the burst was accepted.
  void add_write(const BurstRecord& burst) { writes_.push_back({burst}); }

  void forget_transfers() {
    reads_.clear();
    writes_.clear();
  }

  void drive(Cycle now);
  // Between the inputs settling and the clock edge.
  void take_write_beat(Cycle now);

 private:
  struct AddressPins {
    Pin valid, ready, address, length;
  };
  struct IdPins {
    Pin read, write, read_data, response, read_last;
  };
  struct Transfer {
    BurstRecord record;
    Bytes data;
    int beats_done = 0;
    Address first_byte = 0;  // of a write's data
  };

  void drive_read(Cycle now);
  void drive_write(Cycle now);

  tlm::tlm_initiator_socket<>& memory_;
  Payload payload_;
  Listener listener_;
  AddressPins read_, write_;
  Pin read_data_, read_valid_, write_data_, strobes_, write_last_, write_valid_, write_ready_,
      response_valid_;
  Pin read_response_, write_response_;
  std::optional<IdPins> ids_;
  std::deque<Transfer> reads_, writes_;
};

}  // namespace hydrate
