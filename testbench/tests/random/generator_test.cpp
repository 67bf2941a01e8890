#include <xxhash.h>

#include <catch2/catch.hpp>
#include <map>
#include <set>

#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "model/media/clips.hpp"
#include "testbench/cosim/rtl_build.hpp"
#include "testbench/random/corners.hpp"
#include "testbench/random/random_design.hpp"

namespace hydrate {
namespace {

TEST_CASE("a seed names the same files on every host") {
  std::uint64_t hash = 0;
  for (std::uint32_t seed = 0; seed < 2000; seed += 97) {
    const ScratchFolder folder;
    write_case(random_case(seed), folder.path());
    for (const char* name : {"design.toml", "network.hyd", "clip.ppm"}) {
      const std::string file = read_file(folder / name);
      hash = XXH3_64bits_withSeed(file.data(), file.size(), hash);
    }
  }
  // A change to the generator changes this, and calls for the figures in docs/regression.md to be renewed.
  CHECK(hash == 0xBA112EBBD16303EC);
}

TEST_CASE("a case's design and clip are read back as they were drawn") {
  const RandomCase drawn = random_case(GENERATE(3, 500, 4'294'967'295));
  const ScratchFolder folder;
  write_case(drawn, folder.path());
  CHECK(design_toml(open_design(folder / "design.toml")) == design_toml(drawn.design));
  const auto video = open_video(folder / "clip.ppm", drawn.design.camera.width, drawn.design.camera.height);
  for (const Picture& picture : drawn.clip) CHECK(video->next().value_or(Picture{}).rgb == picture.rgb);
  CHECK_FALSE(video->next());
}

TEST_CASE("a thousand seeds share a few dozen designs, which span the keys") {
  const std::uint32_t first = GENERATE(1, 77'777);
  std::set<std::map<std::string, std::string>> designs;
  std::map<std::string, std::set<std::string>> values;
  for (std::uint32_t seed = first; seed < first + 1000; ++seed) {
    const auto parameters = whole_accelerator(random_design(seed)).parameters;
    designs.insert(parameters);
    for (const auto& [name, value] : parameters) values[name].insert(value);
  }
  CHECK(designs.size() >= 25);
  CHECK(designs.size() <= 40);
  CHECK(values["BUS_BYTES"].size() == 5);
  CHECK(values["TREE_FAN_IN"].size() == 3);
  CHECK(values["LANE_TYPE"].size() == 4);
  CHECK(values["LSTM_LAYERS"].size() == 4);
  CHECK(values["LSTM_RESIDENT_ROWS"].size() > 4);
  CHECK(values["NNPE_UNITS"].size() >= 10);
}

TEST_CASE("the cases reach every corner of their networks, and most keep their values alive") {
  constexpr int kCases = 500;
  std::map<std::string, int> counts;
  for (std::uint32_t index = 0; index < kCases; ++index) {
    for (const auto& [name, reached] : corners_of(random_case(2 * index), {}))
      counts[name] += reached ? 1 : 0;
  }
  CHECK(counts["every tensor alive"] > kCases / 2);
  const std::set<std::string> of_the_run{"tied distances",      "too fast a camera",  "bus error",
                                         "damaged descriptor",  "illegal descriptor", "reset",
                                         "mix of model and RTL"};
  for (const auto& [name, count] : counts) {
    CAPTURE(name);
    if (!of_the_run.contains(name)) CHECK(count >= 3);
  }
}

TEST_CASE("a time limit ends a child and what it has started") {
  using namespace std::chrono_literals;
  const ScratchFolder folder;
  const LimitedResult late = run_limited({"sh", "-c", "(sleep 2; touch alive) & wait"}, folder.path(), 1s);
  CHECK(late.timed_out);
  const LimitedResult prompt =
      run_limited({"sh", "-c", "sleep 2; echo out; echo err >&2; kill -9 $$"}, folder.path(), 60s);
  CHECK_FALSE(std::filesystem::exists(folder / "alive"));
  CHECK_FALSE(prompt.timed_out);
  CHECK(prompt.status == 137);
  CHECK(prompt.output == "out\n");
  CHECK(prompt.errors == "err\n");
}

}  // namespace
}  // namespace hydrate
