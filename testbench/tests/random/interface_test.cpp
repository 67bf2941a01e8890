// What the drivers never do, and so no random case reaches. scripts/mutate runs these on its mutants.
#include <catch2/catch.hpp>
#include <cstdlib>

#include "model/control/jobs.hpp"
#include "testbench/cosim/side_by_side.hpp"
#include "testbench/random/random_graph.hpp"

namespace hydrate {
namespace {

// The mutation suite's first design, so that its RTL is already compiled.
struct Bench {
  Outline outline = random_outline(19872);
  const Design& design = outline.design;
  Program program = compile(outline.network, design, false);
};

using Script = Task (*)(const Bench& bench, Processor& cpu, Observer& observer, int engine);

struct Side : Software {
  Side(const char* name, const Bench& shared, Script chosen, const RtlParts& rtl)
      : bench(shared),
        script(chosen),
        camera(bench.design, nullptr, 1, 1),
        system(name, {bench.design, bench.program.memory_bytes, true, false, 1'000'000, rtl}, *this, camera,
               events) {}

  void boot(Processor& cpu) override { cpu.spawn(run(cpu)); }
  std::string unfinished() const override { return "the script has not ended"; }
  Task run(Processor& cpu) {
    for (int engine = 0; engine < bench.design.engines(); ++engine)
      co_await script(bench, cpu, events, engine);
    cpu.halt();
  }

  const Bench& bench;
  Script script;
  Camera camera;
  Observers events;
  System system;
};

// Runs the script for each engine, on the model and on the RTL. Each access must give the same on both.
void cosimulate(Script script) {
  const Bench bench;
  RtlOptions options;
  if (const char* folder = std::getenv("HYDRATE_TEST_RTL_DIR")) options.folder = folder;
  const char* block = std::getenv("HYDRATE_TEST_RTL_BLOCK");
  Side model("model", bench, script, {});
  Side rtl("rtl", bench, script, build_parts(bench.design, {block ? block : "all"}, options, no_progress));
  Verdict verdict;
  Findings findings(verdict, {bench.outline.network, bench.design, bench.program, 0});
  compare_systems(model.system, model.events, rtl.system, rtl.events, bench.design.engines(), Check::kCycles,
                  findings);
  CAPTURE(verdict.first_mismatches);
  REQUIRE(verdict.passed());
}

Task expect(Processor& cpu, int engine, Register offset, std::uint32_t due) {
  std::uint32_t value = 0;
  co_await cpu.read(engine, offset, value);
  CAPTURE(engine, offset);
  CHECK(value == due);
}

constexpr std::uint32_t kProbedBytes = 0x110;

Task read_every_register(Processor& cpu, int engine) {
  std::uint32_t value = 0;
  for (std::uint32_t offset = 0; offset < kProbedBytes; offset += 4)
    co_await cpu.read(engine, Register{offset}, value);
  for (std::uint32_t bit = 0x100; bit < kEngineWindowBytes; bit *= 2)
    co_await expect(cpu, engine, Register{bit}, 0);
}

// An engine stays idle while its ring has no entries, or nothing between head and tail.
Task write_every_register(const Bench& /*bench*/, Processor& cpu, Observer& /*observer*/, int engine) {
  constexpr std::uint32_t kIndexMask = (1U << kRingIndexBits) - 1;
  co_await read_every_register(cpu, engine);
  co_await cpu.write(engine, Register::kStatus, ~kWasReset);
  co_await expect(cpu, engine, Register::kStatus, kWasReset);
  for (const std::uint32_t pattern : {0xFFFFFFFFU, 0xA5A5A5A5U, 0x5A5A5A5AU}) {
    for (const Register spared : {Register::kRingEntries, Register::kRingTail}) {
      const Register written = spared == Register::kRingTail ? Register::kRingEntries : Register::kRingTail;
      for (std::uint32_t offset = 0; offset < kProbedBytes; offset += 4) {
        if (Register{offset} != spared) co_await cpu.write(engine, Register{offset}, pattern);
      }
      co_await expect(cpu, engine, Register::kRingBase, pattern);
      co_await expect(cpu, engine, written, pattern & kIndexMask);
      co_await read_every_register(cpu, engine);
      co_await cpu.write(engine, written, 0);
    }
  }
}

TEST_CASE("every register of every engine reads and writes as documented", "[registers]") {
  cosimulate(write_every_register);
}

// Copies of a good descriptor, each of which breaks one rule by the least amount.
struct Spoilt {
  template <typename Part>
  void set(std::int64_t Part::*field, std::int64_t value) {
    all.push_back(Descriptor(good).edit<Part>([&](Part& part) { part.*field = value; }));
  }
  template <typename Part>
  void count(std::int64_t Part::*field, std::int64_t most, int step = 1) {
    set(field, 0);
    set(field, most + step);
  }

  Descriptor good;
  std::vector<Descriptor> all;
};

void spoil_pre(Spoilt& spoilt) {
  const auto task = spoilt.good.get<PreTask>();
  spoilt.set(&PreTask::left, task.right + 1);
  spoilt.set(&PreTask::right, task.last_column + 1);
  spoilt.set(&PreTask::top, task.bottom + 1);
  spoilt.set(&PreTask::bottom, task.last_row + 1);
  spoilt.good.edit<PreTask>([](PreTask& narrow) { narrow.left = narrow.right = 0; });
  spoilt.set(&PreTask::last_column, 0);
}

void spoil_nnpe(Spoilt& spoilt, const Design::Nnpe& nnpe) {
  spoilt.count(&NnpeTask::held_pixels, nnpe.held_pixels);
  spoilt.count(&NnpeTask::packed_rows, nnpe.packed_rows);
  for (const auto size : {&NnpeTask::input_rows, &NnpeTask::taps, &NnpeTask::kernel_rows, &NnpeTask::span,
                          &NnpeTask::output_rows, &NnpeTask::output_columns, &NnpeTask::output_channels}) {
    spoilt.set(size, 0);
  }
  for (const auto buffer : {&NnpeTask::input_buffer, &NnpeTask::residual_buffer, &NnpeTask::output_buffer})
    spoilt.set(buffer, 3);
  const std::int64_t input = spoilt.good.get<NnpeTask>().input_buffer;
  spoilt.set(&NnpeTask::output_buffer, input);
  spoilt.good.edit<NnpeTask>(
      [](NnpeTask& task) { task.maximum = task.multiplies = task.reads_residual = 0; });
  spoilt.set(&NnpeTask::fills_table, 1);
  spoilt.set(&NnpeTask::multiplies, 1);
  spoilt.good.edit<NnpeTask>([](NnpeTask& task) { task.reads_residual = 1; });
  spoilt.set(&NnpeTask::residual_buffer, input);
  spoilt.set(&NnpeTask::maximum, 1);
}

void spoil_lstm(Spoilt& spoilt, const Design& design, int layer) {
  const Design::Lstm& lstm = design.lstm;
  const int lanes = lstm.lanes[layer];
  spoilt.good.edit<LstmTask>([](LstmTask& task) { task.input_chunks = task.hidden_chunks = 1; });
  spoilt.count(&LstmTask::input_chunks, ceil_div(layer == 0 ? lstm.max_inputs : lstm.max_hidden, lanes));
  if (design.lstm_projects(layer)) {
    spoilt.set(&LstmTask::hidden_chunks, std::max<std::int64_t>(2, ceil_div(lstm.max_hidden, lanes)) + 1);
  } else {
    spoilt.count(&LstmTask::hidden_chunks, ceil_div(lstm.max_hidden, lanes));
  }
  spoilt.count(&LstmTask::gate_rows, kGates * lstm.max_hidden, kGates);
  for (int rows = 1; rows < kGates; ++rows) spoilt.set(&LstmTask::gate_rows, rows);
}

void spoil_hd(Spoilt& spoilt, const Design::Hd& hd) {
  spoilt.count(&HdTask::features, hd.max_features);
  spoilt.count(&HdTask::slices, hd.dimensions / std::max(8, hd.encoder_bits));
  spoilt.count(&HdTask::words, hd.dimensions / hd.decoder_bits);
  spoilt.count(&HdTask::exemplar_quads, ceil_div(hd.dimensions, 32));
  spoilt.count(&HdTask::classes, hd.max_classes);
}

std::vector<Descriptor> illegal_descriptors(const Bench& bench, int engine) {
  const Design& design = bench.design;
  Spoilt spoilt{Jobs(bench.program, design, bench.outline.training_frames).job(engine, 0).descriptors[0]};
  const std::string block = design.block_name(engine);
  if (block == "pre") spoil_pre(spoilt);
  if (block == "nnpe") spoil_nnpe(spoilt, design.nnpe);
  if (block == "lstm") spoil_lstm(spoilt, design, engine - Design::lstm_engine(0));
  if (block == "hd") spoil_hd(spoilt, design.hd);
  if (block == "post") spoilt.count(&PostTask::classes, design.hd.max_classes);
  return spoilt.all;
}

// Behind each bad descriptor waits an empty one, which must run only once the status is cleared.
Task run_illegal_descriptors(const Bench& bench, Processor& cpu, Observer& observer, int engine) {
  constexpr Cycle kLongerThanADescriptor = 2000;
  const Slots& ring = bench.program.rings[engine];
  DescriptorFaults none;
  Driver driver(cpu, engine, ring, observer, none);
  Completion completion;
  co_await driver.open(completion.status);
  std::int64_t retired = 0;
  for (const Descriptor& illegal : illegal_descriptors(bench, engine)) {
    const Job job{{illegal, Descriptor().set(Header{.tag = illegal.get<Header>().tag})}};
    co_await driver.stage(job);
    co_await driver.launch();
    co_await cpu.await_interrupt(engine, completion.interrupted);
    co_await cpu.write(engine, Register::kInterrupt, ~1U);
    co_await cpu.write(engine, Register::kStatus, ~kBadDescriptor);
    co_await cpu.sleep_until(cpu.now() + kLongerThanADescriptor);
    co_await expect(cpu, engine, Register::kInterrupt, 1);
    co_await expect(cpu, engine, Register::kStatus, kBadDescriptor);
    co_await expect(cpu, engine, Register::kRingHead, ++retired % ring.count);

    co_await cpu.write(engine, Register::kInterrupt, 1);
    co_await expect(cpu, engine, Register::kInterrupt, 0);
    co_await cpu.write(engine, Register::kStatus, kBadDescriptor);
    co_await driver.await_completion(completion);
    CHECK(completion.status == 0);
    co_await expect(cpu, engine, Register::kRingHead, ++retired % ring.count);
  }
  co_await read_every_register(cpu, engine);
}

TEST_CASE("each rule for descriptors, broken alone, halts the engine until its status is cleared",
          "[descriptors]") {
  cosimulate(run_illegal_descriptors);
}

}  // namespace
}  // namespace hydrate
