#include "tlm/base_protocol.hpp"

#include <array>
#include <catch2/catch.hpp>

#include "tlm/payload.hpp"

namespace hydrate {
namespace {

using Catch::Contains;
using enum BaseProtocol::Side;
using tlm::BEGIN_REQ, tlm::END_REQ, tlm::BEGIN_RESP, tlm::END_RESP;
using tlm::TLM_ACCEPTED, tlm::TLM_UPDATED, tlm::TLM_COMPLETED;

struct Hop {
  void send(BaseProtocol::Side side, tlm::tlm_generic_payload& payload, tlm::tlm_phase phase,
            BaseProtocol::Ticks time = 10) {
    rules.called(side, payload, phase, time);
    rules.returned(payload, TLM_ACCEPTED, phase, time);
  }

  void respond(tlm::tlm_generic_payload& payload) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    send(kTarget, payload, BEGIN_RESP);
  }

  BaseProtocol rules{"hop"};
  std::array<std::uint8_t, 4> data{};
  std::array<Payload, 2> pool;
  tlm::tlm_generic_payload& first = pool[0].read(0x40, data);
  tlm::tlm_generic_payload& second = pool[1].write(0x80, data);
};

TEST_CASE_METHOD(Hop, "every legal way through a transaction ends it") {
  rules.called(kInitiator, first, BEGIN_REQ, 10);
  SECTION("four calls, with the next request before the response") {
    rules.returned(first, TLM_ACCEPTED, BEGIN_REQ, 10);
    send(kTarget, first, END_REQ);
    send(kInitiator, second, BEGIN_REQ, 5);
    send(kTarget, second, END_REQ);
    respond(first);
    send(kInitiator, first, END_RESP, 11);
  }
  SECTION("return paths") {
    rules.returned(first, TLM_UPDATED, END_REQ, 11);
    first.set_response_status(tlm::TLM_OK_RESPONSE);
    rules.called(kTarget, first, BEGIN_RESP, 12);
    rules.returned(first, TLM_UPDATED, END_RESP, 13);
  }
  SECTION("a response that implies END_REQ, from an interconnect that has changed the address") {
    rules.returned(first, TLM_ACCEPTED, BEGIN_REQ, 10);
    first.set_address(0);
    respond(first);
    rules.called(kInitiator, first, END_RESP, 10);
    rules.returned(first, TLM_COMPLETED, END_RESP, 10);
  }
  SECTION("early completion") {
    first.set_response_status(tlm::TLM_OK_RESPONSE);
    rules.returned(first, TLM_COMPLETED, BEGIN_REQ, 12);
  }
  SECTION("a reset") {
    rules.returned(first, TLM_ACCEPTED, BEGIN_REQ, 10);
    rules.forget();
  }
  CHECK_NOTHROW(send(kInitiator, pool[0].read(0, data), BEGIN_REQ));
}

TEST_CASE_METHOD(Hop, "a badly formed request is refused") {
  std::string fault;
  SECTION("no memory manager") { first.set_mm(nullptr), fault = "no memory manager"; }
  SECTION("not acquired") { first.release(), fault = "not acquired"; }
  SECTION("an old status") { first.set_response_status(tlm::TLM_OK_RESPONSE), fault = "not cleared"; }
  SECTION("an old hint") { first.set_dmi_allowed(true), fault = "not cleared"; }
  SECTION("no data") { first.set_data_ptr(nullptr), fault = "has no data"; }
  SECTION("no length") { first.set_data_length(0), fault = "has no data"; }
  SECTION("no streaming width") { first.set_streaming_width(0), fault = "has no data"; }
  CHECK_THROWS_WITH(send(kInitiator, first, BEGIN_REQ),
                    Contains("hop") && Contains("0x40") && Contains(fault));
}

TEST_CASE_METHOD(Hop, "phases come in order, and from the right side") {
  CHECK_THROWS_WITH(send(kTarget, first, BEGIN_REQ), Contains("the target sent BEGIN_REQ"));
  CHECK_THROWS_WITH(send(kTarget, first, END_REQ), Contains("no open transaction"));
  send(kInitiator, first, BEGIN_REQ);
  SECTION("END_REQ from the initiator") {
    CHECK_THROWS_WITH(send(kInitiator, first, END_REQ), Contains("END_REQ came out of turn"));
  }
  SECTION("END_REQ twice") {
    send(kTarget, first, END_REQ);
    CHECK_THROWS_WITH(send(kTarget, first, END_REQ), Contains("END_REQ came out of turn"));
  }
  SECTION("BEGIN_RESP from the initiator") {
    CHECK_THROWS_WITH(send(kInitiator, first, BEGIN_RESP), Contains("BEGIN_RESP came out of turn"));
  }
  SECTION("END_RESP before BEGIN_RESP") {
    CHECK_THROWS_WITH(send(kInitiator, first, END_RESP), Contains("END_RESP came out of turn"));
  }
  SECTION("END_RESP from the target") {
    respond(first);
    CHECK_THROWS_WITH(send(kTarget, first, END_RESP), Contains("END_RESP came out of turn"));
  }
  SECTION("an open payload again") {
    send(kTarget, first, END_REQ);
    CHECK_THROWS_WITH(send(kInitiator, first, BEGIN_REQ), Contains("sent again"));
  }
  SECTION("completion with END_REQ") {
    rules.called(kTarget, first, END_REQ, 10);
    CHECK_THROWS_WITH(rules.returned(first, TLM_COMPLETED, END_REQ, 10), Contains("answered neither"));
  }
  SECTION("a response after a reset") {
    rules.forget();
    CHECK_THROWS_WITH(respond(first), Contains("no open transaction"));
  }
}

TEST_CASE_METHOD(Hop, "requests exclude each other, and so do responses") {
  send(kInitiator, first, BEGIN_REQ);
  CHECK_THROWS_WITH(send(kInitiator, second, BEGIN_REQ), Contains("before the last request's END_REQ"));
  respond(first);
  send(kInitiator, second, BEGIN_REQ);
  CHECK_THROWS_WITH(respond(second), Contains("before the last response's END_RESP"));
}

TEST_CASE_METHOD(Hop, "a target leaves the attributes alone, sets the status, and keeps time") {
  send(kInitiator, first, BEGIN_REQ);
  tlm::tlm_phase phase = END_REQ;
  BaseProtocol::Ticks time = 10;
  std::string fault = "changed";
  SECTION("command") { first.set_write(); }
  SECTION("data pointer") { first.set_data_ptr(&data[1]); }
  SECTION("length") { first.set_data_length(2); }
  SECTION("byte enables") { first.set_byte_enable_ptr(data.data()); }
  SECTION("their length") { first.set_byte_enable_length(1); }
  SECTION("streaming width") { first.set_streaming_width(1); }
  SECTION("status") { phase = BEGIN_RESP, fault = "no response status"; }
  SECTION("time") { time = 9, fault = "went backwards"; }
  CHECK_THROWS_WITH(send(kTarget, first, phase, time), Contains(fault));
}

TEST_CASE_METHOD(Hop, "a call returns what its status promises, and makes no call back") {
  rules.called(kInitiator, first, BEGIN_REQ, 10);
  CHECK_THROWS_WITH(send(kTarget, first, END_REQ), Contains("from inside nb_transport"));
  CHECK_THROWS_WITH(rules.blocking_called(second, 10), Contains("from inside nb_transport"));
  SECTION("accepted, with another phase") {
    CHECK_THROWS_WITH(rules.returned(first, TLM_ACCEPTED, END_REQ, 10), Contains("changed phase or delay"));
  }
  SECTION("accepted, with another delay") {
    CHECK_THROWS_WITH(rules.returned(first, TLM_ACCEPTED, BEGIN_REQ, 11), Contains("changed phase or delay"));
  }
  SECTION("updated, with the same phase") {
    CHECK_THROWS_WITH(rules.returned(first, TLM_UPDATED, BEGIN_REQ, 10), Contains("did not advance"));
  }
  SECTION("completed, with no status") {
    CHECK_THROWS_WITH(rules.returned(first, TLM_COMPLETED, BEGIN_REQ, 10), Contains("no response status"));
  }
}

TEST_CASE_METHOD(Hop, "a blocking transport sets the status, and outlives a reset") {
  rules.blocking_called(first, 10);
  rules.forget();
  CHECK_THROWS_WITH(rules.blocking_returned(first, 10), Contains("no response status"));
  first.set_response_status(tlm::TLM_OK_RESPONSE);
  CHECK_THROWS_WITH(rules.blocking_returned(first, 9), Contains("went backwards"));
  CHECK_NOTHROW(rules.blocking_returned(first, 10));
}

}  // namespace
}  // namespace hydrate
