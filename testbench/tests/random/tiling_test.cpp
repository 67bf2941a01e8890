// The NNPE's model alone against the reference, which reaches far more tilings than co-simulation has time
// for.
#include <catch2/catch.hpp>
#include <map>

#include "model/compiler/placement.hpp"
#include "model/compiler/program.hpp"
#include "model/kernels/elements.hpp"
#include "model/network/reference.hpp"
#include "model/timing/blocks.hpp"
#include "model/timing/memory.hpp"
#include "testbench/random/random_case.hpp"

namespace hydrate {
namespace {

// A memory that answers at once, and the layers' outputs as they retire.
class LoneNnpe : public EngineHost, public Observer {
 public:
  LoneNnpe(const Design& design, const Network& network)
      : design_(design), program_(compile(network, design, true)), memory_(2 * program_.memory_bytes) {
    for (const Segment& segment : program_.image) memory_.write(segment.address, segment.bytes);
    for (const Layer& layer : network.layers) outputs_.emplace_back(layer.output.shape.elements());
  }

  const std::vector<Bytes>& run(ByteView frame) {
    memory_.write(program_.frames.base, elements_of(frame, design_.activation_bytes()));
    std::uint32_t count = 0;
    for (const auto& descriptors : {program_.cnn_tables, program_.cnn}) {
      for (Descriptor descriptor : descriptors) {
        descriptor.seal();
        memory_.write(program_.memory_bytes + Address{kDescriptorBytes} * count++, descriptor.bytes);
      }
    }
    Nnpe engine({design_, Design::kNnpeEngine, true, *this});
    engine.start(*this);
    engine.write_register(Register::kRingBase, program_.memory_bytes, 0);
    engine.write_register(Register::kRingEntries, count + 1, 0);
    engine.write_register(Register::kRingTail, count, 0);
    while (burst_ != nullptr || std::exchange(waking_, false))
      burst_ != nullptr ? answer(engine) : engine.wake();
    return outputs_;
  }

 private:
  void answer(Engine& engine) {
    const Burst& burst = *std::exchange(burst_, nullptr);
    const ByteSpan bytes(burst.data, burst.bytes);
    burst.write ? memory_.write(burst.address, bytes) : memory_.read(burst.address, bytes);
    engine.grant({now_, now_ + burst.beats}, [&](Burst& next, Cycle valid) { request(next, valid); });
  }

  void request(Burst& burst, Cycle valid) override {
    burst_ = &burst;
    now_ = valid;
  }
  void wake_at(Cycle /*cycle*/) override { waking_ = true; }
  void set_interrupt(bool /*level*/, Cycle /*from*/) override {}

  void on_retirement(const Retirement& retirement) override {
    const TaskInfo& task = program_.tasks[retirement.tag];
    const Bytes values = values_of(retirement.computed, design_.activation_bytes());
    if (std::ssize(values) != task.part.count()) FAIL(task.name << " has faults " << retirement.faults);
    task.part.for_each_run([&](std::int64_t element, std::int64_t packed, std::int64_t length) {
      std::copy_n(&values[packed], length, &outputs_[task.layer][element]);
    });
  }

  const Design& design_;
  Program program_;
  Memory memory_;
  std::vector<Bytes> outputs_;
  Burst* burst_ = nullptr;
  Cycle now_ = 0;
  bool waking_ = false;
};

TEST_CASE("every tiling gives the reference's values") {
  std::map<Feed, int> feeds;
  for (std::uint32_t index = 0; index < 600; ++index) {
    CAPTURE(index);
    RandomCase drawn = random_case(7 * index);
    const Network& network = drawn.network;
    Design::Nnpe& nnpe = drawn.design.nnpe;
    if (index % 2 == 0) nnpe.parameter_rows = 1 + static_cast<int>(index % 5);
    if (index % 3 != 0 && std::ranges::count(network.layers, LayerKind::kMaxPool, &Layer::kind) == 0)
      nnpe.buffer_kib = 1;
    for (const LayerPlan& plan : place_tensors(network, drawn.design).layers) ++feeds[plan.tiling.feed];

    const std::vector<Bytes> expected = Reference(network).tensors(drawn.clip.front());
    const std::vector<Bytes> outputs = LoneNnpe(drawn.design, network).run(expected.front());
    for (std::size_t layer = 0; layer < outputs.size(); ++layer) {
      if (network.layers[layer].kind != LayerKind::kConstant && outputs[layer] != expected[layer + 1])
        FAIL(network.layers[layer].name << " differs");
    }
  }
  CHECK(feeds[Feed::kStrips] > 10);
  CHECK(feeds[Feed::kEachPiece] > 10);
}

}  // namespace
}  // namespace hydrate
