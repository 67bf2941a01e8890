// How bursts, register accesses and frames travel as TLM-2.0 generic payloads.
#pragma once

#include <tlm>

#include "model/timing/burst.hpp"

namespace hydrate {

// Marks a payload as a burst on the accelerator's bus, which takes DRAM's time. Others are untimed.
// A burst whose values are not simulated has TLM_IGNORE_COMMAND.
struct BurstExtension : tlm::tlm_extension<BurstExtension> {
  Burst* burst = nullptr;

  tlm_extension_base* clone() const override { return new BurstExtension(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const BurstExtension&>(other);
  }
};

// One reusable payload. Nothing is allocated per transaction.
class Payload : tlm::tlm_mm_interface {
 public:
  Payload() : payload_(this) { payload_.acquire(); }
  ~Payload() override { payload_.clear_extension<BurstExtension>(); }
  Payload(const Payload&) = delete;
  Payload& operator=(const Payload&) = delete;

  tlm::tlm_generic_payload& read(Address address, ByteSpan bytes);
  tlm::tlm_generic_payload& write(Address address, ByteView bytes);
  tlm::tlm_generic_payload& carry(Burst& burst);

 private:
  void free(tlm::tlm_generic_payload* /*payload*/) override {}
  tlm::tlm_generic_payload& fill(tlm::tlm_command command, Address address, std::uint8_t* data,
                                 std::size_t bytes);

  tlm::tlm_generic_payload payload_;
  BurstExtension extension_;
};

// The burst that a payload carries, or null.
inline Burst* burst_of(const tlm::tlm_generic_payload& payload) {
  const auto* extension = payload.get_extension<BurstExtension>();
  return extension ? extension->burst : nullptr;
}

inline ByteSpan bytes_of(const tlm::tlm_generic_payload& payload) {
  return {payload.get_data_ptr(), payload.get_data_length()};
}

// An untimed transport that must succeed.
void transport(tlm::tlm_fw_transport_if<>& target, tlm::tlm_generic_payload& payload);

}  // namespace hydrate
