#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <tlm>
#include <vector>

namespace hydrate {

struct ProtocolViolation : std::logic_error {
  using std::logic_error::logic_error;
};

// The rules of TLM-2.0's base protocol on one hop. It is shown each call and each return, with the time that
// they are annotated to, and throws ProtocolViolation. It needs no simulator.
class BaseProtocol {
 public:
  enum class Side : std::uint8_t { kInitiator, kTarget };
  using Payload = tlm::tlm_generic_payload;
  using Ticks = std::uint64_t;

  explicit BaseProtocol(std::string hop) : hop_(std::move(hop)) {}

  void called(Side caller, const Payload& payload, tlm::tlm_phase phase, Ticks time);
  void returned(const Payload& payload, tlm::tlm_sync_enum status, tlm::tlm_phase phase, Ticks time);
  void blocking_called(const Payload& payload, Ticks time);
  void blocking_returned(const Payload& payload, Ticks time);

  // A reset abandons transactions. A blocking one still returns.
  void forget();

 private:
  enum class State : std::uint8_t { kBlocking, kRequested, kAccepted, kResponding, kEnded };

  // What only the initiator sets. An interconnect may change the address.
  struct Attributes {
    explicit Attributes(const Payload& payload);
    bool operator==(const Attributes&) const = default;

    const unsigned char *data, *byte_enables;
    unsigned length, byte_enable_length, streaming_width;
    tlm::tlm_command command;
  };

  struct Transaction {
    const Payload* payload;
    Attributes attributes;
    Ticks time;
    State state;
  };

  struct Call {
    Side caller = Side::kInitiator;
    tlm::tlm_phase phase;
    Transaction* transaction = nullptr;  // null between calls
  };

  Transaction& open(const Payload& payload, State state, Ticks time);
  Transaction& find(const Payload& payload, Ticks time);
  void follow(Transaction& transaction, Ticks time) const;
  void advance(Transaction& transaction, Side sender, tlm::tlm_phase phase);
  void close(Transaction& transaction);
  bool any_in(State state) const;

  void require(bool holds, const Payload& payload, const char* fault) const {
    if (!holds) fail(payload, fault);
  }
  [[noreturn]] void fail(const Payload& payload, const char* fault) const;

  std::string hop_;
  std::vector<Transaction> open_;
  Call call_;
};

}  // namespace hydrate
