#include "tlm/block.hpp"

#include <cstring>

#include "model/timing/blocks.hpp"

namespace hydrate {
namespace {

class ModelBlock : public Block, EngineHost {
 public:
  SC_HAS_PROCESS(ModelBlock);
  ModelBlock(const sc_core::sc_module_name& name, const Context& context, int number)
      : Block(name, context), number_(number) {
    SC_METHOD(wake);
    sensitive << alarm_;
    dont_initialize();
    SC_METHOD(drive_interrupt);
    sensitive << interrupt_changed_;
    SC_METHOD(restart);
    sensitive << reset.pos();
    dont_initialize();
    start_engine();
  }

 private:
  void start_engine() {
    engine_ = make_engine({context_.design, number_, context_.with_values, context_.observers});
    engine_->start(*this);
  }

  // The on-chip memories are lost too, which is safe: software may not rely on them after a reset.
  void restart() {
    alarm_.cancel();
    set_interrupt(false, 0);
    start_engine();
  }

  void access(RegisterAccess& access) override {
    wait(context_.clock.until(access.cycle + 1));
    if (access.write) return engine_->write_register(access.offset, access.value, access.cycle);
    access.value = engine_->read_register(access.offset, access.cycle);
  }
  void begin_frame(ByteView rgb) override {
    dynamic_cast<Pre&>(*engine_).begin_frame(rgb, context_.clock.now());
  }
  void granted(const Grant& grant) override {
    engine_->grant(grant, [this](Burst& burst, Cycle valid) { request(burst, valid); });
  }

  void request(Burst& burst, Cycle valid) override { bus.request(burst, valid); }
  void wake_at(Cycle cycle) override { alarm_.notify(context_.clock.until(cycle)); }
  void set_interrupt(bool level, Cycle from) override {
    level_ = level;
    interrupt_changed_.notify(context_.clock.until(from));
  }

  void wake() {
    guarded([&] { engine_->wake(); });
  }
  void drive_interrupt() { interrupt.write(level_); }

  int number_;
  std::unique_ptr<Engine> engine_;
  sc_core::sc_event alarm_, interrupt_changed_;
  bool level_ = false;
};

}  // namespace

Block::Block(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name),
      bus("bus", context.clock, [this](const Grant& grant) { granted(grant); }),
      context_(context) {
  control.register_b_transport(this, &Block::on_control);
  video.register_b_transport(this, &Block::on_video);
}

void Block::on_control(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  serve_register(payload, delay, context_.clock, [this](RegisterAccess& request) { access(request); });
}

void Block::on_video(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  begin_frame(bytes_of(payload));
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

void serve_register(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay, const Clock& clock,
                    const std::function<void(RegisterAccess&)>& perform) {
  const auto address = static_cast<std::uint32_t>(payload.get_address());
  RegisterAccess access{static_cast<int>(address / kEngineWindowBytes),
                        Register{address % kEngineWindowBytes}, payload.is_write(), 0, clock.after(delay)};
  if (payload.get_data_length() != sizeof access.value || payload.get_byte_enable_ptr()) {
    return payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  }
  if (access.write) std::memcpy(&access.value, payload.get_data_ptr(), sizeof access.value);
  perform(access);
  if (!access.write) std::memcpy(payload.get_data_ptr(), &access.value, sizeof access.value);
  delay = sc_core::SC_ZERO_TIME;
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

std::unique_ptr<Block> make_model_block(const Context& context, int number) {
  return std::make_unique<ModelBlock>(context.design.engine_name(number).c_str(), context, number);
}

}  // namespace hydrate
