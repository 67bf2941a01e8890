#include "tlm/bus.hpp"

#include "model/timing/interconnect.hpp"

namespace hydrate {
namespace {

class ModelBus : public Bus {
 public:
  SC_HAS_PROCESS(ModelBus);
  ModelBus(const sc_core::sc_module_name& name, const Context& context) : Bus(name, context) {
    // A thread, because a memory's b_transport may wait.
    SC_THREAD(run);
    set_stack_size(kThreadStackBytes);
    SC_METHOD(restart);
    sensitive << reset.pos();
  }

 private:
  void restart() {
    due_.cancel();
    interconnect_ = std::make_unique<Interconnect>(context_.design, context_.observers);
  }

  void requested(int master, Burst& burst, Cycle valid) override {
    interconnect_->request(master, burst, valid);
    if (!arbitrating_) schedule();
  }

  void schedule() {
    if (const Cycle next = interconnect_->next_decision(); next != kNever)
      due_.notify(context_.clock.until(next));
  }

  void run() {
    const Clock& clock = context_.clock;
    guarded([&] {
      for (;;) {
        wait(due_);
        arbitrating_ = true;
        interconnect_->arbitrate(
            clock.now(),
            [&](int master, Cycle accepted) {
              sc_core::sc_time delay = clock.until(accepted);
              memory->b_transport(payload_of(master), delay);
              return DramAnswer{clock.after(delay), payload_of(master).is_response_error()};
            },
            [&](int master, const Grant& grant) { answer(master, grant); });
        arbitrating_ = false;
        schedule();
      }
    });
  }

  std::unique_ptr<Interconnect> interconnect_;
  sc_core::sc_event due_;
  bool arbitrating_ = false;
};

}  // namespace

Bus::Bus(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name), context_(context), payloads_(context.design.engines()) {
  masters.register_nb_transport_fw(this, &Bus::on_request);
  masters.register_b_transport(this, &Bus::pass_through);
}

tlm::tlm_sync_enum Bus::on_request(int master, tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                   sc_core::sc_time& delay) {
  payloads_.at(master) = &payload;
  requested(master, *burst_of(payload), context_.clock.after(delay));
  return tlm::TLM_ACCEPTED;
}

void Bus::pass_through(int /*master*/, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  memory->b_transport(payload, delay);
}

void Bus::answer(int master, const Grant& grant) {
  tlm::tlm_generic_payload& payload = *payloads_[master];
  tlm::tlm_phase phase = tlm::END_REQ;
  sc_core::sc_time delay = context_.clock.until(grant.granted);
  masters[master]->nb_transport_bw(payload, phase, delay);
  phase = tlm::BEGIN_RESP;
  delay = context_.clock.until(grant.completed);
  masters[master]->nb_transport_bw(payload, phase, delay);
}

std::unique_ptr<Bus> make_model_bus(const Context& context) {
  return std::make_unique<ModelBus>("bus", context);
}

}  // namespace hydrate
