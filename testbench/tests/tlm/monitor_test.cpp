#include <catch2/catch.hpp>

#include "tlm/accelerator.hpp"

namespace hydrate {
namespace {

// An engine that does nothing by itself, so that the test can misuse its port.
struct IdleBlock : Block {
  using Block::Block;
  void access(RegisterAccess& /*access*/) override {}
  void begin_frame(ByteView /*rgb*/) override {}
  void granted(const Grant& /*grant*/) override {}
};

struct Surroundings : sc_core::sc_module {
  Surroundings(const sc_core::sc_module_name& name, Accelerator& accelerator)
      : sc_module(name), interrupts("interrupts", accelerator.interrupts.size()) {
    control.bind(accelerator.control);
    video.bind(accelerator.video);
    accelerator.memory.bind(memory);
    accelerator.reset.bind(reset);
    accelerator.interrupts.bind(interrupts);
  }

  tlm_utils::simple_initiator_socket<Surroundings> control{"control"}, video{"video"};
  tlm_utils::simple_target_socket<Surroundings> memory{"memory"};
  sc_core::sc_signal<bool> reset{"reset"};
  sc_core::sc_vector<sc_core::sc_signal<bool>> interrupts;
};

TEST_CASE("every block's port is monitored, and a reset clears the monitors") {
  const Design design = open_design("small");
  Observers observers;
  const Context context{design, false, observers};
  std::vector<Block*> blocks;
  BlockAccelerator accelerator("accelerator", context, [&](const Context& shared, int engine) {
    auto block = std::make_unique<IdleBlock>(design.engine_name(engine).c_str(), shared);
    blocks.push_back(block.get());
    return block;
  });
  Surroundings surroundings("surroundings", accelerator);
  sc_core::sc_start(context.clock.until(1));
  mend_stack_bounds();

  constexpr Cycle kLater = 1000;
  Burst burst{.bytes = 16, .beats = 1};
  for (int engine = 0; engine < design.engines(); ++engine) {
    blocks[engine]->bus.request(burst, kLater);
    CHECK_THROWS_WITH(blocks[engine]->bus.request(burst, kLater),
                      Catch::Contains(design.engine_name(engine) + "_to_bus broke the TLM base protocol"));
  }
  surroundings.reset.write(true);
  sc_core::sc_start(context.clock.until(2));
  mend_stack_bounds();
  for (Block* block : blocks) CHECK_NOTHROW(block->bus.request(burst, kLater));
}

}  // namespace
}  // namespace hydrate
