#include <catch2/catch.hpp>
#include <cstdio>

#include "app/progress_line.hpp"
#include "app/run_output.hpp"
#include "app/table.hpp"
#include "model/base/files.hpp"

using namespace hydrate;
using Catch::Contains;

namespace {

std::string progress_shown(bool is_terminal, const std::vector<double>& seconds) {
  const ScratchFolder folder;
  std::FILE* stream = std::fopen((folder / "log").c_str(), "w");
  {
    ProgressLine line(stream, is_terminal);
    int done = 0;
    for (const double time : seconds) line.update(time, "frames", ++done, 9);
  }
  std::fclose(stream);
  return read_file(folder / "log");
}

// Two frames on the small design, whose LSTM engines have 16 and 8 lanes.
Measurement two_frames() {
  return {.frames = 2,
          .frame_period = 400'000,
          .shortest_period = 200'000,
          .results = {{.latency = 200'000}, {.latency = 600'000}},
          .tasks = {{"first", 2, {.busy_cycles = 60, .load_stalls = 40, .read_beats = 10, .lane_ops = 800}},
                    {"second", 3, {.busy_cycles = 200, .write_beats = 2, .lane_ops = 1600}}}};
}

}  // namespace

TEST_CASE("a table lines up and keeps its cells as text") {
  const Table table{1, {"name", "ms"}, {{"é", "1"}, {"@a,\"b\"\n", "100"}}};
  CHECK(table.text() == "name         ms\né             1\n@a,\"b\"\\x0a  100\n");
  CHECK(table.csv() == "name,ms\né,1\n\"'@a,\"\"b\"\"\\x0a\",100\n");
  CHECK(markdown_text("[a](b) *c*") == "\\[a\\](b) \\*c\\*");
  CHECK(printable("\x1b[2J") == "\\x1b[2J");
}

TEST_CASE("figures keep three digits") {
  CHECK(figure(0) == "0");
  CHECK(figure(0.0012345) == "0.00123");
  CHECK(figure(16.74) == "16.7");
  CHECK(figure(99.96) == "100");
  CHECK(figure(1234567.8) == "1,234,568");
}

TEST_CASE("progress shows only for long work and is throttled") {
  CHECK(progress_shown(true, {0.1, 0.9}).empty());
  CHECK(progress_shown(false, {0.5, 2, 3, 13}) == "frames: 2 of 9 (2 s)\nframes: 4 of 9 (13 s)\n");
  CHECK(progress_shown(true, {2, 2.01, 3}) == "frames: 1 of 9 (2 s)\r\x1b[Kframes: 3 of 9 (3 s)\r\x1b[K");
}

TEST_CASE("a summary is per frame and a block sums its engines") {
  const Summary summary = summarise(open_design("small"), open_technology("asap7"), two_frames());
  CHECK(summary.latency_ms == Approx(2));
  CHECK(summary.worst_latency_ms == Approx(3));
  CHECK(summary.max_fps == Approx(1000));
  CHECK(summary.fps() == Approx(500));
  CHECK(summary.engines.at(2).lane_utilisation == 0.5);
  CHECK(summary.layers.at(1).lane_utilisation == 1);
  CHECK(summary.memory_load() == Approx(6.0 / 400'000));  // beats over cycles, as the bus is the slower
  const Work& lstm = summary.block("lstm");
  CHECK(lstm.busy_cycles == 130);
  CHECK(lstm.stalls.at(1) == 20);
  CHECK(lstm.dram_bytes == 6 * 16);
  CHECK(lstm.lane_utilisation == 0.75);
}

TEST_CASE("a long clip's classes are kept short") {
  RunResult result{two_frames()};
  result.measurement.results.clear();
  for (std::uint32_t frame = 0; frame < 99; ++frame) {
    result.measurement.results.push_back({frame, 1, 0, Ranking{.best = frame % 3 == 2}});
  }
  const Network network{.classifier = {.classes = 2, .class_names = {"walk", ""}}};
  const std::string text =
      run_text({network,
                {},
                result,
                Outputs(network, {}),
                summarise(open_design("small"), open_technology("asap7"), result.measurement)});
  CHECK_THAT(text, Contains("\n0-1     0 (walk)\n2       1\n") && !Contains("96-97") &&
                       Contains("0 (walk) won most often: 66 of 99"));
}
