// The whole RTL: all engines and the interconnect, clocked together.
#include <vector>

#include "testbench/cosim/dram_transactor.hpp"
#include "testbench/cosim/rtl_modules.hpp"
#include "testbench/cosim/transactors.hpp"

namespace hydrate {
namespace {

class RtlAccelerator : public Accelerator {
 public:
  SC_HAS_PROCESS(RtlAccelerator);
  RtlAccelerator(const sc_core::sc_module_name& name, const Context& context,
                 const std::filesystem::path& library, const RtlHost& host)
      : Accelerator(name, context.design),
        clock_(context.clock),
        host_(host),
        model_(library),
        apb_(model_, clock_, false),
        dram_(model_, context, memory_,
              {[](const BurstRecord& /*burst*/, ByteView /*data*/) {},
               [this](int engine, ByteView bytes) { tracers_.at(engine - first_engine_).stored(bytes); }}),
        irq_(model_.pin("irq_o")),
        first_engine_(context.design.stream.enabled ? Design::kNnpeEngine : 0) {
    const int engines = context.design.stream.enabled ? 1 : context.design.engines();
    for (int place = 0; place < engines; ++place)
      tracers_.emplace_back(model_, context, first_engine_ + place, place, engines);
    if (context.design.has_engine(Design::kPreEngine)) pixels_.emplace(model_);
    control_.register_b_transport(this, &RtlAccelerator::on_control);
    video_.register_b_transport(this, &RtlAccelerator::on_video);
    control.bind(control_);
    video.bind(video_);
    memory_.bind(memory);
    SC_THREAD(run);
    set_stack_size(kThreadStackBytes);
  }

  void forget_transfers() {
    dram_.forget_transfers();
    for (EngineTracer& tracer : tracers_) tracer.forget();
  }

  void drive(Cycle now) {
    apb_.drive(now);
    if (pixels_) pixels_->drive();
    dram_.drive(now);
  }

  void settled(Cycle now) { dram_.settled(now); }

  void sample(Cycle next) {
    dram_.sample(next);
    for (EngineTracer& tracer : tracers_) tracer.sample(next);
    if (irq_.get() == lines_) return;
    lines_ = irq_.get();
    for (std::size_t line = 0; line < interrupts.size(); ++line)
      interrupts[line].write((lines_ >> line & 1) != 0);
  }

 private:
  void run() { clock_rtl(model_, *this, clock_, Turn::kEngines, host_); }

  void on_control(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    serve_register(payload, delay, clock_, [this](RegisterAccess& access) { apb_.access(access); });
  }

  void on_video(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    if (pixels_) pixels_->begin_frame(bytes_of(payload));
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  tlm_utils::simple_target_socket<RtlAccelerator> control_{"apb"};
  tlm_utils::simple_target_socket<RtlAccelerator> video_{"pixels"};
  tlm_utils::simple_initiator_socket<RtlAccelerator> memory_{"axi"};
  const Clock& clock_;
  const RtlHost& host_;
  RtlModel model_;
  ApbTransactor apb_;
  std::optional<PixelTransactor> pixels_;
  DramTransactor dram_;
  std::vector<EngineTracer> tracers_;
  Pin irq_;
  int first_engine_;
  std::uint32_t lines_ = 0;
};

}  // namespace

std::unique_ptr<Accelerator> make_rtl_accelerator(const Context& context,
                                                  const std::filesystem::path& library, const RtlHost& host) {
  return std::make_unique<RtlAccelerator>("accelerator", context, library, host);
}

}  // namespace hydrate
