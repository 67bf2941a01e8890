#include "tlm/base_protocol.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace hydrate {

BaseProtocol::Attributes::Attributes(const Payload& payload)
    : data(payload.get_data_ptr()),
      byte_enables(payload.get_byte_enable_ptr()),
      length(payload.get_data_length()),
      byte_enable_length(payload.get_byte_enable_length()),
      streaming_width(payload.get_streaming_width()),
      command(payload.get_command()) {}

void BaseProtocol::called(Side caller, const Payload& payload, tlm::tlm_phase phase, Ticks time) {
  require(!call_.transaction, payload, "nb_transport was called from inside nb_transport");
  if (phase == tlm::BEGIN_REQ) {
    require(caller == Side::kInitiator, payload, "the target sent BEGIN_REQ");
    require(payload.has_mm() && payload.get_ref_count() > 0, payload,
            "the payload has no memory manager, or was not acquired");
    require(!any_in(State::kRequested), payload, "BEGIN_REQ came before the last request's END_REQ");
    call_ = {caller, phase, &open(payload, State::kRequested, time)};
  } else {
    call_ = {caller, phase, &find(payload, time)};
    advance(*call_.transaction, caller, phase);
  }
}

void BaseProtocol::returned(const Payload& payload, tlm::tlm_sync_enum status, tlm::tlm_phase phase,
                            Ticks time) {
  Transaction& transaction = *std::exchange(call_.transaction, nullptr);
  if (status == tlm::TLM_ACCEPTED) {
    require(phase == call_.phase && time == transaction.time, payload,
            "TLM_ACCEPTED came with a changed phase or delay");
  }
  // After END_RESP the payload may be back in its pool.
  if (transaction.state == State::kEnded) return close(transaction);
  follow(transaction, time);
  if (status == tlm::TLM_UPDATED) {
    advance(transaction, call_.caller == Side::kInitiator ? Side::kTarget : Side::kInitiator, phase);
  } else if (status == tlm::TLM_COMPLETED) {
    require(call_.phase == tlm::BEGIN_REQ || call_.phase == tlm::BEGIN_RESP, payload,
            "TLM_COMPLETED answered neither BEGIN_REQ nor BEGIN_RESP");
    require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, payload,
            "TLM_COMPLETED came with no response status");
    transaction.state = State::kEnded;
  }
  if (transaction.state == State::kEnded) close(transaction);
}

void BaseProtocol::blocking_called(const Payload& payload, Ticks time) {
  require(!call_.transaction, payload, "b_transport, which may wait, was called from inside nb_transport");
  open(payload, State::kBlocking, time);
}

void BaseProtocol::blocking_returned(const Payload& payload, Ticks time) {
  Transaction& transaction = find(payload, time);
  require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, payload,
          "b_transport returned with no response status");
  close(transaction);
}

void BaseProtocol::forget() {
  std::erase_if(open_, [](const Transaction& transaction) { return transaction.state != State::kBlocking; });
}

BaseProtocol::Transaction& BaseProtocol::open(const Payload& payload, State state, Ticks time) {
  require(std::ranges::find(open_, &payload, &Transaction::payload) == open_.end(), payload,
          "the payload was sent again before its transaction had ended");
  require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE && !payload.is_dmi_allowed(), payload,
          "a request's response status or DMI hint was not cleared");
  require(payload.get_command() == tlm::TLM_IGNORE_COMMAND ||
              (payload.get_data_ptr() && payload.get_data_length() > 0 && payload.get_streaming_width() > 0),
          payload, "a read or write has no data, length or streaming width");
  return open_.emplace_back(Transaction{&payload, Attributes(payload), time, state});
}

BaseProtocol::Transaction& BaseProtocol::find(const Payload& payload, Ticks time) {
  const auto transaction = std::ranges::find(open_, &payload, &Transaction::payload);
  require(transaction != open_.end(), payload, "a phase came for no open transaction");
  follow(*transaction, time);
  return *transaction;
}

void BaseProtocol::follow(Transaction& transaction, Ticks time) const {
  const Payload& payload = *transaction.payload;
  require(time >= transaction.time, payload, "a transaction's time went backwards");
  require(Attributes(payload) == transaction.attributes, payload,
          "the command, data pointer, length, byte enables or streaming width changed");
  transaction.time = time;
}

// Any other phase is an ignorable one.
void BaseProtocol::advance(Transaction& transaction, Side sender, tlm::tlm_phase phase) {
  const Payload& payload = *transaction.payload;
  State& state = transaction.state;
  require(phase != tlm::BEGIN_REQ && phase != tlm::UNINITIALIZED_PHASE, payload, "a phase did not advance");
  if (phase == tlm::END_REQ) {
    require(sender == Side::kTarget && state == State::kRequested, payload, "END_REQ came out of turn");
    state = State::kAccepted;
  } else if (phase == tlm::BEGIN_RESP) {
    require(sender == Side::kTarget && (state == State::kRequested || state == State::kAccepted), payload,
            "BEGIN_RESP came out of turn");
    require(!any_in(State::kResponding), payload, "BEGIN_RESP came before the last response's END_RESP");
    require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, payload,
            "BEGIN_RESP came with no response status");
    state = State::kResponding;
  } else if (phase == tlm::END_RESP) {
    require(sender == Side::kInitiator && state == State::kResponding, payload, "END_RESP came out of turn");
    state = State::kEnded;
  }
}

void BaseProtocol::close(Transaction& transaction) {
  transaction = open_.back();
  open_.pop_back();
}

bool BaseProtocol::any_in(State state) const {
  return std::ranges::find(open_, state, &Transaction::state) != open_.end();
}

void BaseProtocol::fail(const Payload& payload, const char* fault) const {
  throw ProtocolViolation(
      fmt::format("{} broke the TLM base protocol at address {:#x}: {}", hop_, payload.get_address(), fault));
}

}  // namespace hydrate
