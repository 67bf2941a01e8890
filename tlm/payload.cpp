#include "tlm/payload.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace hydrate {

tlm::tlm_generic_payload& Payload::fill(tlm::tlm_command command, Address address, std::uint8_t* data,
                                        std::size_t bytes) {
  payload_.set_command(command);
  payload_.set_address(address);
  payload_.set_data_ptr(data);
  payload_.set_data_length(bytes);
  payload_.set_streaming_width(bytes);
  payload_.set_dmi_allowed(false);
  payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  payload_.clear_extension<BurstExtension>();
  return payload_;
}

tlm::tlm_generic_payload& Payload::read(Address address, ByteSpan bytes) {
  return fill(tlm::TLM_READ_COMMAND, address, bytes.data(), bytes.size());
}

tlm::tlm_generic_payload& Payload::write(Address address, ByteView bytes) {
  // The standard forbids a target to change a write's data.
  return fill(bytes.empty() ? tlm::TLM_IGNORE_COMMAND : tlm::TLM_WRITE_COMMAND, address,
              const_cast<std::uint8_t*>(bytes.data()), bytes.size());
}

tlm::tlm_generic_payload& Payload::carry(Burst& burst) {
  const auto command = burst.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
  fill(burst.data ? command : tlm::TLM_IGNORE_COMMAND, burst.address, burst.data, burst.bytes);
  extension_.burst = &burst;
  payload_.set_extension(&extension_);
  return payload_;
}

void transport(tlm::tlm_fw_transport_if<>& target, tlm::tlm_generic_payload& payload) {
  sc_core::sc_time delay;
  target.b_transport(payload, delay);
  if (payload.is_response_error()) {
    throw std::runtime_error(fmt::format("an access of {} bytes at {:#x} failed: {}",
                                         payload.get_data_length(), payload.get_address(),
                                         payload.get_response_string()));
  }
}

}  // namespace hydrate
