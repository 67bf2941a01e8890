#include <catch2/catch.hpp>
#include <deque>

#include "testbench/tests/rtl/bench.hpp"

namespace hydrate::test {
namespace {

constexpr int kRuns = 300;
constexpr int kPatience = 200'000;

std::filesystem::path build_dma(const std::string& top, const DmaShape& shape) {
  return build_module(top, {{"BUS_BYTES", shape.bus_bytes}, {"BURST_BYTES", shape.burst_bytes}});
}

// Takes bursts from the channel "ar" or "aw".
class AddressSink {
 public:
  AddressSink(const RtlModel& dma, const std::string& channel)
      : ready(dma.pin("m_axi_" + channel + "ready")),
        valid_(dma.pin("m_axi_" + channel + "valid")),
        address_(dma.pin("m_axi_" + channel + "addr")),
        length_(dma.pin("m_axi_" + channel + "len")) {}

  void sample() {
    if (valid_ && ready) bursts.push_back({address_.get(), static_cast<int>(length_.get()) + 1});
  }

  Pin ready;
  std::vector<AxiBurst> bursts;

 private:
  Pin valid_, address_, length_;
};

TEST_CASE("the DMA reader asks for each beat of a run once, under back-pressure") {
  const DmaShape shape = GENERATE(DmaShape{16, 4096}, DmaShape{64, 128});
  RtlModel reader(build_dma("dma_reader", shape));
  const Pin valid = reader.pin("valid_i"), ready = reader.pin("ready_o");
  const Pin address = reader.pin("address_i"), beats = reader.pin("beats_i");
  AddressSink sink(reader, "ar");
  Dice dice;
  reader.reset();

  for (int count = 0; count < kRuns; ++count) {
    const Run run = random_run(dice, shape);
    const int readiness = dice.percent(30) ? 100 : dice.between(10, 90);
    CAPTURE(shape.bus_bytes, run.first, run.end, readiness);
    valid.set(1);
    address.set(run.first);
    beats.set((run.end - 1) / shape.bus_bytes - run.first / shape.bus_bytes + 1);
    sink.bursts.clear();
    int cycles = 0;
    do {
      sink.ready.set(dice.percent(readiness));
      reader.settle();
      sink.sample();
      reader.clock_edge();
      // A request that comes while it is busy must not disturb it.
      valid.set(dice.percent(50));
      address.set(dice.between(0, 1 << 30));
    } while (!ready && ++cycles < kPatience);
    REQUIRE(sink.bursts == bursts_of(run, shape));
    if (readiness == 100) REQUIRE(cycles == std::ssize(sink.bursts));
  }
}

// A source of words before the writer, and a memory behind it.
class WriterBench {
 public:
  explicit WriterBench(const DmaShape& shape) : shape_(shape), writer_(build_dma("dma_writer", shape)) {
    writer_.reset();
  }

  // Gives up after `cycles`, and says whether the writer was done by then.
  bool write(const Run& run, int cycles) {
    readiness_ = dice.percent(30) ? 100 : dice.between(10, 90);
    latency_ = dice.between(1, 5);
    answers_.assign(latency_, false);
    source.clear(), beats.clear(), strobed.clear(), sink.bursts.clear();
    ended_ = answered_ = 0;
    in_burst_ = false;
    writer_.pin("address_i").set(run.first);
    writer_.pin("bytes_i").set(run.end - run.first);
    for (int cycle = 0; cycle < cycles; ++cycle) {
      start_.set(cycle == 0);
      drive();
      writer_.settle();
      const bool done = sample();
      writer_.clock_edge();
      if (done) return true;
    }
    return false;
  }

  void reset() { writer_.reset(); }

 private:
  void drive() {
    fetched_.set(answers_.front());
    answers_.pop_front();
    dice.fill(word_);
    if (fetched_) source.insert(source.end(), word_.begin(), word_.end());
    sink.ready.set(dice.percent(readiness_));
    ready_.set(dice.percent(readiness_));
    response_.set(answered_ < std::min(ended_, sink.bursts.size()) && dice.percent(readiness_));
  }

  bool sample() {
    answers_.push_back(static_cast<bool>(fetch_));
    sink.sample();
    if (response_) ++answered_;
    if (in_burst_ && !valid_) FAIL("a burst has a gap, with a source latency of " << latency_);
    if (valid_ && ready_) {
      beats.insert(beats.end(), data_.begin(), data_.end());
      for (int lane = 0; lane < shape_.bus_bytes; ++lane)
        strobed.push_back(strobes_[lane / 8] >> (lane % 8) & 1);
      in_burst_ = !last_;
      if (last_) ++ended_;
    }
    if (done_) REQUIRE(answered_ == sink.bursts.size());
    return static_cast<bool>(done_);
  }

  DmaShape shape_;
  RtlModel writer_;
  Pin start_ = writer_.pin("start_i"), done_ = writer_.pin("done_o");
  Pin fetch_ = writer_.pin("fetch_o"), fetched_ = writer_.pin("fetched_i");
  Pin valid_ = writer_.pin("m_axi_wvalid"), ready_ = writer_.pin("m_axi_wready");
  Pin last_ = writer_.pin("m_axi_wlast"), response_ = writer_.pin("m_axi_bvalid");
  ByteSpan word_ = writer_.pin("word_i").bytes(), data_ = writer_.pin("m_axi_wdata").bytes();
  ByteSpan strobes_ = writer_.pin("m_axi_wstrb").bytes();
  std::deque<bool> answers_;
  std::size_t ended_ = 0, answered_ = 0;
  int readiness_ = 0, latency_ = 0;
  bool in_burst_ = false;

 public:
  Dice dice;
  AddressSink sink{writer_, "aw"};
  Bytes source, beats, strobed;
};

TEST_CASE("the DMA writer stores a run's bytes and no others, under back-pressure and after a reset") {
  const DmaShape shape = GENERATE(DmaShape{16, 4096}, DmaShape{64, 128});
  WriterBench bench(shape);
  for (int count = 0; count < kRuns; ++count) {
    if (bench.dice.percent(20)) {
      bench.write(random_run(bench.dice, shape), bench.dice.between(1, 40));
      bench.reset();
    }
    const Run run = random_run(bench.dice, shape);
    CAPTURE(shape.bus_bytes, run.first, run.end);
    REQUIRE(bench.write(run, kPatience));
    REQUIRE(bench.sink.bursts == bursts_of(run, shape));
    REQUIRE(bench.beats == bench.source);

    Bytes wanted(run.first % shape.bus_bytes, 0);
    wanted.insert(wanted.end(), run.end - run.first, 1);
    wanted.insert(wanted.end(), -run.end & (shape.bus_bytes - 1), 0);
    REQUIRE(bench.strobed == wanted);
  }
}

}  // namespace
}  // namespace hydrate::test
