// The interconnect's RTL in a TLM system. A TLM master needs its answer with its grant, so it is told what
// DRAM has answered, and the beats and responses that then leave the RTL are checked against that.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "testbench/cosim/dram_transactor.hpp"
#include "testbench/cosim/rtl_modules.hpp"

namespace hydrate {
namespace {

// One master's side of the interconnect.
class AxiMaster {
 public:
  AxiMaster(const RtlModel& model, int number, int masters)
      : number_(number),
        pin_([&model, number, masters](const char* name) { return model.pin(name).part(number, masters); }),
        read_data_(model.pin("s_axi_rdata")),
        read_response_(model.pin("s_axi_rresp")),
        write_response_(model.pin("s_axi_bresp")) {}

  void request(Burst& burst, Cycle valid) {
    burst_ = &burst;
    valid_ = valid;
  }

  void forget_transfers() {
    burst_ = nullptr;
    reads_.clear();
    beats_left_ = 0;
    response_ = kNever;
  }

  void drive(Cycle now) {
    const bool offering = burst_ && valid_ <= now;
    for (const bool write : {false, true}) {
      const AddressPins& pins = write ? write_ : read_;
      pins.valid.set(offering && burst_->write == write);
      if (!pins.valid) continue;
      pins.address.set(burst_->address & -std::ssize(write_data_.bytes()));
      pins.length.set(burst_->beats - 1);
    }
    write_valid_.set(beats_left_ > 0);
    if (write_valid_) drive_write_beat();
  }

  void settled(Cycle now) {
    if ((read_.valid && read_.ready) || (write_.valid && write_.ready)) valid_ = kNever;
    if (write_valid_ && write_ready_) {
      --beats_left_;
      beat_address_ += std::ssize(write_data_.bytes());
    }
    expect(static_cast<bool>(response_valid_) == (now == response_), "a write response");
    expect(!response_valid_ || static_cast<bool>(write_response_) == write_fails_, "a write's status");
    const bool due = !reads_.empty() && now >= reads_.front().next_cycle;
    expect(static_cast<bool>(read_valid_) == due, "a read beat");
    if (!due) return;
    ExpectedRead& read = reads_.front();
    const ByteView beat = read_data_.bytes();
    expect(std::ranges::equal(beat, ByteView(read.data).subspan(read.offset, beat.size())), "read data");
    expect(static_cast<bool>(read_response_) == read.fails, "a read's status");
    read.offset += beat.size();
    if (read.offset == read.data.size()) reads_.pop_front();
  }

  // The master's burst has reached DRAM.
  Grant accepted(const BurstRecord& record, ByteView data) {
    expect(burst_ && valid_ == kNever && burst_->beats == record.beats, "a burst");
    const Burst& burst = *std::exchange(burst_, nullptr);
    if (record.write) {
      outgoing_ = burst.data ? ByteView(burst.data, burst.bytes) : ByteView();
      first_byte_ = burst.address;
      beat_address_ = record.address;
      beats_left_ = record.beats;
      response_ = record.completed;
      write_fails_ = record.failed;
      return {record.accepted - 1, record.completed};
    }
    if (burst.data) std::ranges::copy(data, burst.data);
    reads_.push_back({record.completed + 2 - record.beats, Bytes(data.begin(), data.end()), record.failed});
    return {record.accepted - 1, record.completed + 1};
  }

 private:
  struct AddressPins {
    Pin valid, ready, address, length;
  };
  struct ExpectedRead {
    Cycle next_cycle;
    Bytes data;
    bool fails;
    std::size_t offset = 0;
  };

  void drive_write_beat() {
    const ByteSpan beat = write_data_.bytes();
    std::ranges::fill(strobes_.bytes(), 0);
    for (int lane = 0; lane < std::ssize(beat); ++lane) {
      const Address offset = beat_address_ + lane - first_byte_;
      if (offset < 0 || offset >= std::ssize(outgoing_)) continue;
      beat[lane] = outgoing_[offset];
      strobes_.bytes()[lane / 8] |= 1 << (lane % 8);
    }
    write_last_.set(beats_left_ == 1);
  }

  void expect(bool holds, const char* what) const {
    if (holds) return;
    throw RtlFailure(fmt::format("the interconnect got {} of master {} wrong", what, number_));
  }

  int number_;
  std::function<Pin(const char*)> pin_;
  AddressPins read_{pin_("s_axi_arvalid"), pin_("s_axi_arready"), pin_("s_axi_araddr"), pin_("s_axi_arlen")};
  AddressPins write_{pin_("s_axi_awvalid"), pin_("s_axi_awready"), pin_("s_axi_awaddr"), pin_("s_axi_awlen")};
  Pin read_data_, read_response_, write_response_;
  Pin read_valid_ = pin_("s_axi_rvalid");
  Pin write_data_ = pin_("s_axi_wdata");
  Pin strobes_ = pin_("s_axi_wstrb");
  Pin write_last_ = pin_("s_axi_wlast");
  Pin write_valid_ = pin_("s_axi_wvalid");
  Pin write_ready_ = pin_("s_axi_wready");
  Pin response_valid_ = pin_("s_axi_bvalid");

  Burst* burst_ = nullptr;
  Cycle valid_ = kNever;
  std::deque<ExpectedRead> reads_;
  ByteView outgoing_;
  Address first_byte_ = 0;
  Address beat_address_ = 0;
  int beats_left_ = 0;
  Cycle response_ = kNever;
  bool write_fails_ = false;
};

class RtlBus : public Bus {
 public:
  SC_HAS_PROCESS(RtlBus);
  RtlBus(const sc_core::sc_module_name& name, const Context& context, const std::filesystem::path& library,
         const RtlHost& host)
      : Bus(name, context),
        host_(host),
        model_(library),
        dram_(model_, context, memory,
              {[this](const BurstRecord& record, ByteView data) {
                 const Grant grant = masters_[record.engine].accepted(record, data);
                 payload_of(record.engine)
                     .set_response_status(record.failed ? tlm::TLM_GENERIC_ERROR_RESPONSE
                                                        : tlm::TLM_OK_RESPONSE);
                 answer(record.engine, grant);
               },
               [](int /*engine*/, ByteView /*bytes*/) {}}) {
    const int engines = context.design.engines();
    for (int engine = 0; engine < engines; ++engine) masters_.emplace_back(model_, engine, engines);
    SC_THREAD(run);
    set_stack_size(kThreadStackBytes);
  }

  void forget_transfers() {
    for (AxiMaster& master : masters_) master.forget_transfers();
    dram_.forget_transfers();
  }

  void drive(Cycle now) {
    for (AxiMaster& master : masters_) master.drive(now);
    dram_.drive(now);
  }

  void settled(Cycle now) {
    for (AxiMaster& master : masters_) master.settled(now);
    dram_.settled(now);
  }

  void sample(Cycle next) { dram_.sample(next); }

 private:
  void run() { clock_rtl(model_, *this, context_.clock, Turn::kBus, host_); }
  void requested(int master, Burst& burst, Cycle valid) override { masters_[master].request(burst, valid); }

  const RtlHost& host_;
  RtlModel model_;
  DramTransactor dram_;
  std::vector<AxiMaster> masters_;
};

}  // namespace

std::unique_ptr<Bus> make_rtl_bus(const Context& context, const std::filesystem::path& library,
                                  const RtlHost& host) {
  return std::make_unique<RtlBus>("bus", context, library, host);
}

}  // namespace hydrate
