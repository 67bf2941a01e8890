#include <catch2/catch.hpp>
#include <future>

#include "model/catalogue/catalogue.hpp"
#include "model/control/timing_system.hpp"

namespace hydrate {
namespace {

struct Timed {
  Design design;
  Network network;
  Cycle shortest_period = 0;
  Measurement measurement;

  Activity engine(int number) const {
    Activity total;
    for (const TaskActivity& task : measurement.tasks) {
      if (task.engine == number) total += task.activity;
    }
    return total;
  }
};

// `pace` scales the shortest period.
Timed timed(const std::string& name, const std::vector<std::string>& settings = {}, int frames = 1,
            double pace = 1, Observer* observer = nullptr) {
  Timed run{open_design(name, settings)};
  if (run.design.clock_mhz == 0) run.design.clock_mhz = 1000;  // whatever the technology allows
  run.network = open_network({name == "small" ? "small" : "paper", run.design.hd.dimensions, false});
  const Program program = compile(run.network, run.design, false);
  run.shortest_period = find_pace(run.design, program).shortest_period;
  Camera camera(run.design, nullptr, frames,
                static_cast<Cycle>(static_cast<double>(run.shortest_period) * pace));
  Observers observers;
  if (observer) observers.add(*observer);
  run.measurement = run_timing({run.design, program}, camera, observers);
  return run;
}

TEST_CASE("zu19eg's datapath cycles equal their closed forms") {
  const Timed run = timed("zu19eg");
  std::int64_t convolutions = 0;
  for (const Layer& layer : run.network.layers) {
    if (layer.kind != LayerKind::kConvolution) continue;
    const auto [in, out, window, pad_value, groups] = run.network.geometry(layer);
    convolutions +=
        out.pixels() * ceil_div(out.channels, 8) * window.height * ceil_div(window.width * in.channels, 256);
  }
  CHECK(convolutions == 3'192'448);
  const std::int64_t pools = 56 * 56 * 9 + 2048 / 8 * 49;
  CHECK(run.engine(Design::kNnpeEngine).busy_cycles == convolutions + pools);
  CHECK(run.engine(Design::lstm_engine(0)).busy_cycles == 12 * 4 * 1024 * (2048 + 1024) / 128);
  CHECK(run.engine(Design::lstm_engine(1)).busy_cycles == 12 * 4 * 512 * (1024 + 512) / 32);
  CHECK(run.engine(run.design.hd_engine()).busy_cycles == 12 * (512 * 4096 / 16 + 101 * 4096 / 128));
  CHECK(run.engine(Design::kNnpeEngine).lane_ops == 4'087'136'256);  // ResNet-50 v1.5 without its classifier
}

TEST_CASE("every cycle from the NNPE's doorbell to its interrupt has a cause") {
  struct Span : Observer {
    void on_register(const RegisterAccess& access) override {
      if (access.engine == Design::kNnpeEngine && access.offset == Register::kRingTail) rung = access.cycle;
    }
    void on_interrupt(int engine, Cycle raised) override {
      if (engine == Design::kNnpeEngine) done = raised;
    }
    Cycle rung = 0;
    Cycle done = 0;
  } span;
  const Activity nnpe = timed(GENERATE("zu19eg", "small"), {}, 1, 1, &span).engine(Design::kNnpeEngine);
  // The doorbell takes two cycles to land.
  const std::int64_t unexplained = span.done - span.rung - 2 - nnpe.busy_cycles - nnpe.stall_cycles();
  CHECK(unexplained == 0);
}

TEST_CASE("twice the units nearly halves the NNPE's time") {
  const auto time = [](const Timed& run) {
    const Activity nnpe = run.engine(Design::kNnpeEngine);
    return static_cast<double>(nnpe.busy_cycles + nnpe.stall_cycles());
  };
  const double ratio = time(timed("zu19eg", {"nnpe.units=16"})) / time(timed("zu19eg"));
  CHECK(ratio > 0.5);
  CHECK(ratio < 0.54);
}

TEST_CASE("a slower DRAM shows as stalls and not as work") {
  const Activity usual = timed("zu19eg").engine(Design::lstm_engine(0));
  const Activity slow = timed("zu19eg", {GENERATE("dram.latency_ns=1000", "dram.transfer_rate_mts=800")})
                            .engine(Design::lstm_engine(0));
  CHECK(slow.busy_cycles == usual.busy_cycles);
  CHECK(slow.parameter_stalls > 2 * usual.parameter_stalls);
}

TEST_CASE("smaller buffers send activations through DRAM") {
  const Activity usual = timed("zu19eg").engine(Design::kNnpeEngine);
  const Activity cramped = timed("zu19eg", {"nnpe.buffer_kib=256"}).engine(Design::kNnpeEngine);
  CHECK(usual.write_beats == 2048 / 64);
  CHECK(cramped.write_beats > 5 * 802'816 / 64);
  CHECK(cramped.busy_cycles == usual.busy_cycles);
}

TEST_CASE("a serial HD encoder takes a cycle for each dimension of each feature") {
  const int engine = open_design("small").hd_engine();
  const Activity usual = timed("small", {}).engine(engine);
  const Activity serial = timed("small", {"hd.encoder_bits=1"}).engine(engine);
  // A window has 4 steps of 16 features, and 6 exemplars of 256 bits take 8 cycles each.
  CHECK(serial.busy_cycles == 4 * (16 * 256 + 6 * 8));
  CHECK(serial.bit_ops == usual.bit_ops);
}

TEST_CASE("runs on several threads at once, or with their bursts heard, take the same cycles") {
  struct Listener : Observer {
    void on_burst(const BurstRecord& burst) override { written_beats += burst.write ? burst.beats : 0; }
    std::int64_t written_beats = 0;
  } listener;
  const Timed heard = timed("zu19eg", {}, 2, 1, &listener);
  std::int64_t counted = 0;
  for (const TaskActivity& task : heard.measurement.tasks) counted += task.activity.write_beats;
  CHECK(listener.written_beats == counted);

  std::array<std::future<Timed>, 3> runs;
  for (auto& run : runs) run = std::async(std::launch::async, [] { return timed("zu19eg", {}, 2); });
  for (auto& run : runs) CHECK(run.get().measurement.cycles == heard.measurement.cycles);
}

// Here a steady camera lines the engines up worse than one that waits for them.
TEST_CASE("max_fps holds over a long run where the saturated pace does not") {
  CHECK(timed("small", {"cpu.interrupt_ns=0", "camera.height=120"}, 3000).measurement.dropped_frames == 0);
  const auto results =
      timed("zu19eg", {"nnpe.buffer_kib=128", "dram.transfer_rate_mts=1200", "bus.outstanding_reads=8"}, 200)
          .measurement.results;
  CHECK(results.at(190).latency < results.at(20).latency * 102 / 100);
}

TEST_CASE("max_fps is not a rate at which a queue fills and then stands still") {
  const auto results =
      timed("small", {"nnpe.units=32", "bus.width_bits=256", "bus.outstanding_reads=1", "hd.encoder_bits=64"},
            400)
          .measurement.results;
  CHECK(results.at(390).latency < results.at(10).latency * 108 / 100);
}

TEST_CASE("at max_fps no frame drops and no queue grows but a little faster they do") {
  const auto [name, setting] = GENERATE(table<std::string, std::string>({
      {"zu19eg", "nnpe.units=8"},   // bound by the NNPE
      {"zu19eg", "nnpe.units=32"},  // by the bus
      {"asic", "hd.encoder_bits=8"},
      {"small", "nnpe.units=4"},
      {"small", "camera.width=1000"},
  }));
  INFO(name << " " << setting);
  const auto results = timed(name, {setting}, 120).measurement.results;
  REQUIRE(results.size() == 120);
  const auto worst = [&](int first, int last) {
    return std::ranges::max(std::span(results).subspan(first, last - first), {}, &FrameResult::latency)
        .latency;
  };
  CHECK(worst(80, 120) < worst(10, 50) + worst(10, 50) / 100);
  CHECK(timed(name, {setting}, 200, 0.97).measurement.dropped_frames > 0);
}

}  // namespace
}  // namespace hydrate
