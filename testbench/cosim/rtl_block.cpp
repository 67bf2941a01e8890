// One engine's RTL in a TLM system.
#include <optional>

#include "testbench/cosim/axi_slave.hpp"
#include "testbench/cosim/rtl_modules.hpp"
#include "testbench/cosim/transactors.hpp"

namespace hydrate {
namespace {

class RtlBlock : public Block {
 public:
  SC_HAS_PROCESS(RtlBlock);
  RtlBlock(const sc_core::sc_module_name& name, const Context& context, int engine,
           const std::filesystem::path& library, const RtlHost& host)
      : Block(name, context),
        engine_(engine),
        host_(host),
        model_(library),
        apb_(model_, context.clock, true),
        tracer_(model_, context, engine, 0, 1),
        axi_(model_, true, bus.socket,
             {[](const BurstRecord& /*burst*/) {},
              [this](int /*engine*/, ByteView bytes) { tracer_.stored(bytes); }}),
        irq_(model_.pin("irq_o")) {
    if (engine == Design::kPreEngine) pixels_.emplace(model_);
    SC_THREAD(run);
    set_stack_size(kThreadStackBytes);
  }

  void forget_transfers() {
    axi_.forget_transfers();
    tracer_.forget();
    requested_ = granted_ = false;
  }

  void drive(Cycle now) {
    apb_.drive(now);
    if (pixels_) pixels_->drive();
    axi_.drive(now);
    for (const bool write : {false, true}) axi_.ready(write).set(granted_ && record_.write == write);
    if (granted_) requested_ = granted_ = false;
  }

  void settled(Cycle now) { axi_.take_write_beat(now); }

  void sample(Cycle next) {
    for (const bool write : {false, true}) {
      if (const auto offer = axi_.offered(write, engine_); offer && !requested_) request(*offer, next);
    }
    tracer_.sample(next);
    interrupt.write(static_cast<bool>(irq_));
  }

 private:
  void run() { clock_rtl(model_, *this, context_.clock, Turn::kEngines, host_); }

  // A write's data comes only after its grant, so the burst takes the bus's time, and the data follows
  // untimed.
  void request(const BurstRecord& offer, Cycle valid) {
    const int bytes = offer.beats * context_.design.bus_bytes();
    record_ = offer;
    data_.resize(bytes);
    burst_ = {offer.write, offer.address, bytes, offer.beats, offer.write ? nullptr : data_.data()};
    requested_ = true;
    bus.request(burst_, valid);
  }

  void granted(const Grant& grant) override {
    granted_ = true;
    record_.accepted = grant.granted + 1;
    record_.completed = grant.completed;
    record_.failed = grant.failed;
    record_.write ? axi_.add_write(record_) : axi_.add_read(record_, data_);
  }

  void access(RegisterAccess& access) override { apb_.access(access); }
  void begin_frame(ByteView rgb) override {
    if (pixels_) pixels_->begin_frame(rgb);
  }

  int engine_;
  const RtlHost& host_;
  RtlModel model_;
  ApbTransactor apb_;
  std::optional<PixelTransactor> pixels_;
  EngineTracer tracer_;
  AxiSlave axi_;
  Pin irq_;

  BurstRecord record_;
  Burst burst_;
  Bytes data_;
  bool requested_ = false;
  bool granted_ = false;
};

}  // namespace

std::unique_ptr<Block> make_rtl_block(const Context& context, int engine,
                                      const std::filesystem::path& library, const RtlHost& host) {
  return std::make_unique<RtlBlock>(context.design.engine_name(engine).c_str(), context, engine, library,
                                    host);
}

}  // namespace hydrate
