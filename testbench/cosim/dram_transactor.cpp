#include "testbench/cosim/dram_transactor.hpp"

#include <fmt/core.h>

namespace hydrate {

DramTransactor::DramTransactor(const RtlModel& model, const Context& context,
                               tlm::tlm_initiator_socket<>& memory, Listener listener)
    : context_(context),
      memory_(memory),
      listener_(std::move(listener)),
      slave_(model, false, memory,
             {[this](const BurstRecord& burst) { context_.observers.on_burst(burst); }, listener_.written}) {
  slave_.ready(false).set(1);
  slave_.ready(true).set(1);
}

void DramTransactor::sample(Cycle next) {
  for (const bool write : {false, true}) {
    auto record = slave_.offered(write, 0);
    if (!record) continue;
    if (record->engine >= context_.design.engines()) {
      throw RtlFailure(fmt::format("a burst has the ID {}, which is no engine's", record->engine));
    }
    // A write's time is settled now, and its data follows.
    const int bytes = record->beats * context_.design.bus_bytes();
    Bytes data(write ? 0 : bytes);
    Burst burst{write, record->address, bytes, record->beats, write ? nullptr : data.data()};
    record->accepted = next;
    sc_core::sc_time delay = context_.clock.until(next);
    tlm::tlm_generic_payload& payload = payload_.carry(burst);
    memory_->b_transport(payload, delay);
    record->completed = context_.clock.after(delay);
    record->failed = payload.is_response_error();
    listener_.accepted(*record, data);
    write ? slave_.add_write(*record) : slave_.add_read(*record, std::move(data));
  }
}

}  // namespace hydrate
