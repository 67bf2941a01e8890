#include "testbench/cosim/axi_slave.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace hydrate {
namespace {

constexpr std::uint32_t kOkay = 0;
constexpr std::uint32_t kSlaveError = 2;

}  // namespace

AxiSlave::AxiSlave(const RtlModel& model, bool single_engine, tlm::tlm_initiator_socket<>& memory,
                   Listener listener)
    : memory_(memory),
      listener_(std::move(listener)),
      read_{model.pin("m_axi_arvalid"), model.pin("m_axi_arready"), model.pin("m_axi_araddr"),
            model.pin("m_axi_arlen")},
      write_{model.pin("m_axi_awvalid"), model.pin("m_axi_awready"), model.pin("m_axi_awaddr"),
             model.pin("m_axi_awlen")},
      read_data_(model.pin("m_axi_rdata")),
      read_valid_(model.pin("m_axi_rvalid")),
      write_data_(model.pin("m_axi_wdata")),
      strobes_(model.pin("m_axi_wstrb")),
      write_last_(model.pin("m_axi_wlast")),
      write_valid_(model.pin("m_axi_wvalid")),
      write_ready_(model.pin("m_axi_wready")),
      response_valid_(model.pin("m_axi_bvalid")),
      read_response_(model.pin("m_axi_rresp")),
      write_response_(model.pin("m_axi_bresp")) {
  if (single_engine) return;
  ids_ = {model.pin("m_axi_arid"), model.pin("m_axi_awid"), model.pin("m_axi_rid"), model.pin("m_axi_bid"),
          model.pin("m_axi_rlast")};
}

std::optional<BurstRecord> AxiSlave::offered(bool write, int engine) const {
  const AddressPins& pins = write ? write_ : read_;
  if (!pins.valid) return std::nullopt;
  if (ids_) engine = static_cast<int>((write ? ids_->write : ids_->read).get());
  return BurstRecord{engine, write, pins.address.get(), static_cast<int>(pins.length.get()) + 1};
}

void AxiSlave::drive(Cycle now) {
  drive_read(now);
  drive_write(now);
}

void AxiSlave::drive_read(Cycle now) {
  read_valid_.set(!reads_.empty() && now > reads_.front().record.completed - reads_.front().record.beats);
  if (!read_valid_) return;
  Transfer& read = reads_.front();
  const ByteSpan beat = read_data_.bytes();
  std::copy_n(&read.data[read.beats_done++ * beat.size()], beat.size(), beat.begin());
  read_response_.set(read.record.failed ? kSlaveError : kOkay);
  const bool last = read.beats_done == read.record.beats;
  if (ids_) {
    ids_->read_data.set(read.record.engine);
    ids_->read_last.set(last);
  }
  if (!last) return;
  read.record.last_beat = read.record.completed = now;
  listener_.completed(read.record);
  reads_.pop_front();
}

void AxiSlave::drive_write(Cycle now) {
  write_ready_.set(0);
  response_valid_.set(0);
  if (writes_.empty()) return;
  BurstRecord& write = writes_.front().record;
  if (writes_.front().beats_done < write.beats) return write_ready_.set(now >= write.accepted);
  if (now < write.completed) return;
  response_valid_.set(1);
  write_response_.set(write.failed ? kSlaveError : kOkay);
  if (ids_) ids_->response.set(write.engine);
  write.completed = now;
  listener_.completed(write);
  writes_.pop_front();
}

void AxiSlave::take_write_beat(Cycle now) {
  if (!write_ready_ || !write_valid_) return;
  Transfer& write = writes_.front();
  const auto fail = [&](const char* fault) {
    throw RtlFailure(fmt::format("the write burst at {:#x} {}", write.record.address, fault));
  };
  const ByteView beat = write_data_.bytes();
  for (std::size_t lane = 0; lane < beat.size(); ++lane) {
    if ((strobes_.bytes()[lane / 8] >> (lane % 8) & 1) == 0) continue;
    const Address address =
        write.record.address + static_cast<Address>(write.beats_done * beat.size() + lane);
    if (write.data.empty()) write.first_byte = address;
    if (address != write.first_byte + std::ssize(write.data)) fail("has a gap in its strobes");
    write.data.push_back(beat[lane]);
  }
  const bool last = ++write.beats_done == write.record.beats;
  if (last != static_cast<bool>(write_last_)) fail("has WLAST on the wrong beat");
  if (!last) return;
  write.record.last_beat = now;
  listener_.written(write.record.engine, write.data);
  if (write.record.failed) return;
  sc_core::sc_time delay;
  tlm::tlm_generic_payload& payload = payload_.write(write.first_byte, write.data);
  memory_->b_transport(payload, delay);
  if (payload.is_response_error()) fail("lies outside memory");
}

}  // namespace hydrate
