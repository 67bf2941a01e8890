#include "tlm/accelerator.hpp"

namespace hydrate {

BlockAccelerator::BlockAccelerator(const sc_core::sc_module_name& name, const Context& context,
                                   const MakeBlock& make_block, const MakeBus& make_bus)
    : Accelerator(name, context.design), bus_(make_bus(context)) {
  decoder_in_.register_b_transport(this, &BlockAccelerator::decode);
  control.bind(decoder_in_);
  bus_->memory.bind(memory);
  bus_->reset.bind(reset);
  for (int engine = 0; engine < context.design.engines(); ++engine) {
    Block& block = *blocks_.emplace_back(make_block(context, engine));
    decoder_out_.bind(block.control);
    const std::string hop = context.design.engine_name(engine) + "_to_bus";
    ProtocolMonitor& monitor = *monitors_.emplace_back(std::make_unique<ProtocolMonitor>(hop.c_str()));
    block.bus.socket.bind(monitor.from_initiator);
    monitor.to_target.bind(bus_->masters);
    monitor.reset.bind(reset);
    block.reset.bind(reset);
    block.interrupt.bind(interrupts[engine]);
  }
  video.bind(blocks_[Design::kPreEngine]->video);
}

void BlockAccelerator::decode(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const auto engine = payload.get_address() / kEngineWindowBytes;
  if (engine >= blocks_.size()) return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  decoder_out_[static_cast<int>(engine)]->b_transport(payload, delay);
}

}  // namespace hydrate
