#include "testbench/cosim/dram_transactor.hpp"

#include <fmt/core.h>

namespace hydrate {

DramTransactor::DramTransactor(const RtlModel& model, const Context& context,
                               tlm::tlm_initiator_socket<>& memory, Listener listener)
    : context_(context),
      memory_(memory),
      listener_(std::move(listener)),
      slave_(model, false,
             {[this](const BurstRecord& burst) { context_.observers.on_burst(burst); },
              [this](int engine, Address address, ByteView bytes) {
                access(payload_.write(address, bytes), sc_core::SC_ZERO_TIME);
                listener_.written(engine, bytes);
              }}) {
  slave_.ready(false).set(1);
  slave_.ready(true).set(1);
}

void DramTransactor::sample(Cycle next) {
  for (const bool write : {false, true}) {
    auto record = slave_.offered(write, 0);
    if (!record) continue;
    if (record->engine >= context_.design.engines()) {
      throw RtlFailure(
          fmt::format("a burst has the ID {}, which is no engine's (cycle {})", record->engine, next));
    }
    // A write's time is settled now, and its data follows.
    const int bytes = record->beats * context_.design.bus_bytes();
    Bytes data(write ? 0 : bytes);
    Burst burst{write, record->address, bytes, record->beats, write ? nullptr : data.data()};
    record->accepted = next;
    record->completed = context_.clock.after(access(payload_.carry(burst), context_.clock.until(next)));
    listener_.accepted(*record, data);
    write ? slave_.add_write(*record) : slave_.add_read(*record, std::move(data));
  }
}

sc_core::sc_time DramTransactor::access(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay) {
  return transport(*memory_[0], payload, delay);
}

}  // namespace hydrate
