#include "synthesis/gate_rig.hpp"

#include <algorithm>
#include <deque>

#include "model/base/error.hpp"
#include "model/interface/registers.hpp"

namespace hydrate {
namespace {

constexpr int kResetCycles = 32;  // enough to empty every pipeline
constexpr int kMostCycles = 1'000'000;

class Rig {
 public:
  Rig(const FlatNetlist& netlist, GateSimulator gates, const GateJob& job)
      : gates_(std::move(gates)), job_(job), memory_(job.memory) {
    for (const NetlistPort& port : netlist.ports) ports_[port.name] = port.nets;
    bus_bytes_ = std::ssize(ports_.at("m_axi_wstrb"));
  }

  GateRun run() {
    for (const char* name : {"m_axi_arready", "m_axi_awready", "m_axi_wready"}) set(name, 1);
    gates_.settle();
    for (int count = 0; count < kResetCycles; ++count) cycle();
    cycle([&] { set("rst_ni", 1); });

    const Address ring = round_up(std::ssize(memory_), kDescriptorBytes);
    memory_.resize(ring);
    for (Descriptor descriptor : job_.descriptors) {
      descriptor.edit<Header>([](Header& header) { header.raise_irq = 1; }).seal();
      memory_.insert(memory_.end(), descriptor.bytes.begin(), descriptor.bytes.end());
    }
    write(Register::kRingBase, ring);
    write(Register::kRingEntries, job_.descriptors.size() + 1);

    GateRun run;
    for (std::size_t tail = 1; tail <= job_.descriptors.size(); ++tail) run = run_to(tail);
    check_output();
    return run;
  }

 private:
  std::uint64_t get(const char* port) const { return gates_.get(ports_.at(port)); }
  void set(const char* port, std::uint64_t value) { gates_.set(ports_.at(port), value); }
  std::span<const Net> byte_of(const char* port, std::int64_t index) const {
    return std::span(ports_.at(port)).subspan(8 * index, 8);
  }

  [[noreturn]] void fail(const std::string& what) const {
    throw ToolError(fmt::format("on {}, the netlist {}", job_.name, what));
  }

  std::uint8_t& at(Address address) {
    if (address >= std::ssize(memory_)) fail(fmt::format("goes beyond its memory, to address {}", address));
    return memory_[address];
  }

  // What the engine offers before the edge is taken, and answered after it.
  void cycle(const std::function<void()>& drive = [] {}) {
    const bool running = get("rst_ni") != 0;
    if (running && get("m_axi_arvalid") != 0) {
      for (std::uint64_t beat = 0; beat <= get("m_axi_arlen"); ++beat) {
        reads_.push_back(get("m_axi_araddr") + beat * bus_bytes_);
      }
    }
    if (running && get("m_axi_awvalid") != 0) write_address_ = get("m_axi_awaddr") & -bus_bytes_;
    const bool written = running && get("m_axi_wvalid") != 0;
    if (written) take_beat();
    const bool respond = written && get("m_axi_wlast") != 0;

    gates_.clock();
    set("m_axi_bvalid", respond);
    set("m_axi_rvalid", !reads_.empty());
    if (!reads_.empty()) {
      for (int index = 0; index < bus_bytes_; ++index)
        gates_.set(byte_of("m_axi_rdata", index), at(reads_.front() + index));
      reads_.pop_front();
    }
    drive();
    gates_.settle();
  }

  void take_beat() {
    for (int index = 0; index < bus_bytes_; ++index, ++write_address_) {
      if (gates_.get(ports_.at("m_axi_wstrb")[index]))
        at(write_address_) = gates_.get(byte_of("m_axi_wdata", index));
    }
  }

  std::uint32_t access(Register offset, bool writes, std::uint32_t value) {
    cycle([&] {
      set("s_apb_psel", 1);
      set("s_apb_pwrite", writes);
      set("s_apb_paddr", static_cast<std::uint32_t>(offset));
      set("s_apb_pwdata", value);
    });
    cycle([&] { set("s_apb_penable", 1); });
    const std::uint32_t answer = get("s_apb_prdata");
    cycle([&] {
      set("s_apb_psel", 0);
      set("s_apb_penable", 0);
    });
    return answer;
  }
  void write(Register offset, std::uint32_t value) { access(offset, true, value); }
  std::uint32_t read(Register offset) { return access(offset, false, 0); }

  // No job is long enough to reach a counter's high word.
  Activity counters() {
    Activity activity;
    for (int index = 0; index < std::ssize(kCounters); ++index) {
      activity.*kCounters[index].member = read(counter_register(index, false));
    }
    return activity;
  }

  void send_frame() {
    for (int tries = 0; read(Register::kAwaitingFrame) == 0; ++tries) {
      if (tries == kMostCycles) fail("never awaits a frame");
    }
    for (std::size_t first = 0; first < job_.pixels.size(); first += 3) {
      cycle([&] {
        set("pixel_valid_i", 1);
        set("pixel_first_i", first == 0);
        for (int colour = 0; colour < 3; ++colour)
          gates_.set(byte_of("pixel_i", colour), job_.pixels[first + colour]);
      });
    }
    cycle([&] { set("pixel_valid_i", 0); });
  }

  GateRun run_to(std::uint32_t tail) {
    const Activity before = counters();
    write(Register::kRingTail, tail);
    gates_.restart_counts();
    if (!job_.pixels.empty()) send_frame();
    for (int count = 0; get("irq_o") == 0; ++count) {
      if (count == kMostCycles) fail("never raises its interrupt");
      cycle();
    }
    GateRun run{.nets = gates_.activity()};
    write(Register::kInterrupt, 1);
    if ((read(Register::kStatus) & (kBusError | kBadDescriptor)) != 0) fail("reports a fault");
    run.counters = counters();
    for (const Counter& counter : kCounters) run.counters.*counter.member -= before.*counter.member;
    return run;
  }

  void check_output() {
    const Address address = job_.descriptors.back().get<Header>().store_address;
    if (job_.accepts && !job_.accepts(ByteView(memory_).subspan(address)))
      fail("stores other values than the reference has");
    for (std::int64_t index = 0; index < std::ssize(job_.expected); ++index) {
      if (at(address + index) == job_.expected[index]) continue;
      fail(fmt::format("stores {} as byte {}, where the reference has {}", at(address + index), index,
                       job_.expected[index]));
    }
  }

  GateSimulator gates_;
  const GateJob& job_;
  Bytes memory_;
  std::map<std::string, std::vector<Net>, std::less<>> ports_;
  std::int64_t bus_bytes_ = 0;
  std::deque<Address> reads_;  // a beat each
  Address write_address_ = 0;
};

}  // namespace

GateRun run_gates(const FlatNetlist& netlist, GateSimulator gates, const GateJob& job) {
  return Rig(netlist, std::move(gates), job).run();
}

}  // namespace hydrate
