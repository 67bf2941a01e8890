#include <cmath>
#include <map>
#include <vector>

#include "testbench/tests/traces/samples.hpp"

namespace hydrate::test {
namespace {

using Json = nlohmann::json;

// As Perfetto converts it.
std::int64_t nanoseconds(const Json& microseconds) {
  return static_cast<std::int64_t>(microseconds.get<double>() * 1000);
}

struct Drawn {
  explicit Drawn(Arguments arguments, const std::string& command = "run") {
    const ScratchFolder folder;
    arguments.insert(arguments.end(), {"--timeline", folder / "timeline.json", "--json"});
    result = on_tiny(command, arguments).json();
    events = Json::parse(read_file(folder / "timeline.json"))["traceEvents"];
  }

  std::vector<Json> with(const char* key, const char* value) const {
    std::vector<Json> found;
    for (const Json& event : events) {
      if (event.value(key, "") == value) found.push_back(event);
    }
    return found;
  }

  Json result;
  Json events;
};

std::size_t occurrences(const std::string& text, const std::string& word) {
  std::size_t count = 0;
  for (auto at = text.find(word); at != text.npos; at = text.find(word, at + 1)) ++count;
  return count;
}

TEST_CASE("a timeline has what the trace of its run has") {
  const ScratchFolder folder;
  const Drawn drawn({"--frames", "4", "--reset-at", "4000", "--record", folder / "trace"});
  const std::string trace = read_file(folder / "trace");
  for (const auto& [category, word] : std::map<const char*, const char*>{{"task", " retire "},
                                                                         {"burst", "-burst "},
                                                                         {"interrupt", " interrupt "},
                                                                         {"frame", " frame "},
                                                                         {"reset", " reset\n"}}) {
    INFO(category);
    CHECK(occurrences(trace, word) > 0);
    CHECK(drawn.with("cat", category).size() == occurrences(trace, word));
  }
}

TEST_CASE("phases fill their descriptor and no other slices of a track overlap") {
  const Drawn drawn({"--frames", "4", "--damage-descriptor", "20", "--set", "clock_mhz=187"});
  std::map<int, std::int64_t> free, filled;  // per track
  for (const Json& slice : drawn.with("ph", "X")) {
    const int track = slice["tid"];
    const std::int64_t begin = nanoseconds(slice["ts"]);
    const std::int64_t end = begin + nanoseconds(slice["dur"]);
    if (slice["cat"] == "phase") {
      REQUIRE(begin == std::exchange(filled[track], end));
      REQUIRE((end == free[track]) == (slice["name"] == "retire"));
    } else {
      REQUIRE(begin >= std::exchange(free[track], end));
      filled[track] = begin;
    }
  }
}

TEST_CASE("each burst lies in a phase that makes such bursts") {
  const Drawn drawn({"--frames", "2"});
  const std::vector<Json> phases = drawn.with("cat", "phase");
  for (const Json& burst : drawn.with("cat", "burst")) {
    const bool write = burst["name"] == "write";
    const int track = burst["tid"].get<int>() - (write ? 2 : 1);
    if (track == 1 && !write) continue;  // pre's fetch is not drawn
    const auto around = std::ranges::find_if(phases, [&](const Json& phase) {
      return phase["tid"] == track && phase["ts"] <= burst["ts"] &&
             nanoseconds(burst["ts"]) + nanoseconds(burst["dur"]) <=
                 nanoseconds(phase["ts"]) + nanoseconds(phase["dur"]);
    });
    REQUIRE(around != phases.end());
    REQUIRE(((*around)["name"] == "store") == write);
  }
}

TEST_CASE("timing alone and RTL draw the same timeline as the TLM") {
  const auto sorted = [](const Json& events) {
    std::vector<std::string> lines;
    for (const Json& event : events) lines.push_back(event.dump());
    std::ranges::sort(lines);
    return lines;
  };
  const auto tlm = sorted(Drawn({"--frames", "3"}).events);
  CHECK((sorted(Drawn({"--frames", "3", "--timing-only"}).events) == tlm));
  CHECK((sorted(Drawn({"--frames", "3"}, "cosim").events) == tlm));
}

TEST_CASE("the power counter's mean over a frame is the run's figure") {
  const Drawn drawn({"--frames", "12", "--timing-only"});
  const std::vector<Json> frames = drawn.with("cat", "frame");
  const double from = frames.at(4)["ts"];
  const double to = frames.at(10)["ts"];
  const std::vector<Json> levels = drawn.with("ph", "C");
  const std::map<std::string, double> figures{{"accelerator_w", drawn.result["accelerator_power_w"]},
                                              {"dram_w", drawn.result["power_w"]["dram"]}};
  for (const auto& [name, figure] : figures) {
    double energy = 0;
    for (std::size_t index = 0; index + 1 < levels.size(); ++index) {
      const auto time = [&](std::size_t at) { return std::clamp(levels[at]["ts"].get<double>(), from, to); };
      energy += levels[index]["args"][name].get<double>() * (time(index + 1) - time(index));
    }
    // The floor would hide an error in what switches.
    const double floor = levels.front()["args"][name];
    CHECK(energy / (to - from) - floor == Approx(figure - floor).epsilon(0.02));
  }
}

TEST_CASE("a design's name stays text in a timeline") {
  const Drawn drawn({"--frames", "1", "--set", R"(name='a"b\')"});
  CHECK(drawn.with("name", "process_name").at(0)["args"]["name"] == R"(a"b\)");
}

}  // namespace
}  // namespace hydrate::test
