#include <fmt/core.h>

#include <cstring>
#include <regex>
#include <sstream>

#include "model/base/process.hpp"
#include "testbench/tests/traces/samples.hpp"

namespace hydrate::test {
namespace {

std::string without_comments(const std::filesystem::path& trace) {
  std::istringstream lines(read_file(trace));
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.find('#'));
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) text += line + '\n';
  }
  return text;
}

void check_passes(const Finished& finished) {
  const auto json = finished.json();
  for (const char* word : {"read", "interrupt", "read-burst", "write-burst", "retire"}) {
    CHECK(json["matched"][word] > 0);
  }
}

void check_differs(const Edited& trace, const std::string& what) {
  const auto difference = trace.replay({"--json"}).json(1)["difference"];
  CHECK(difference["line"] == trace.line());
  CHECK_THAT(difference["what"], Catch::Contains(what));
}

void check_refused_there(const Edited& trace, const std::string& cause) {
  check_refused(trace.replay(), {fmt::format("edited.trace:{}:", trace.line()), cause});
}

TEST_CASE("the samples equal a fresh recording") {
  const ScratchFolder folder;
  run_tool({data_folder() / "scripts/renew-traces", HYDRATE_PROGRAM, folder.path()}, folder.path());
  for (const std::string& name : kSamples) {
    INFO(name << " has changed; if that is meant, run scripts/renew-traces");
    CHECK((without_comments(folder / (name + ".trace")) == without_comments(sample(name))));
  }
  CHECK_THAT(read_file(sample("fault")), Catch::Contains("error=1") && Catch::Contains(" reset\n"));
}

TEST_CASE("the samples replay on the model and on RTL and on a mix") {
  for (const std::string& name : kSamples) {
    check_passes(run_program({"replay", sample(name), "--json"}));
    for (const char* blocks : {"all", "post,bus"}) {
      check_passes(run_program({"replay", sample(name), "--json", "--rtl", blocks}));
    }
  }
}

TEST_CASE("the model and the RTL record the same bytes whatever a reset cuts short") {
  const ScratchFolder folder;
  for (const char* event :
       {" write nnpe", " read hd", " read-burst lstm0", " write-burst nnpe", " retire pre"}) {
    const std::string text = Edited().after(event).cut().text;
    const std::string cycle = std::to_string(std::stoll(text.substr(text.rfind('\n'))));
    INFO("a reset in cycle " << cycle);
    for (const char* command : {"run", "cosim"}) {
      on_tiny(command, {"--frames", "3", "--reset-at", cycle, "--record", folder / command, "--json"}).json();
    }
    CHECK((read_file(folder / "run") == read_file(folder / "cosim")));
    check_passes(run_program({"replay", folder / "run", "--json"}));
  }
}

TEST_CASE("a replay names the line of the first difference") {
  check_differs(Edited().after(" read hd").after("value=").replace_word("0x77"),
                "read hd, value: trace 0x77");
  check_differs(Edited().after(" read-burst nnpe").after("beats=").replace_word("1"),
                "beats: trace 1, replay 8");
  check_differs(Edited().after(" retire nnpe").after("hash=0x").change_digit(), "retire nnpe, hash");
  check_differs(Edited().after(" retire hd").after("bit_ops=").replace_word("5"), "bit_ops: trace 5");
  check_differs(Edited().after(" retire pre").after("\n+ ").after("\n+ ").change_digit(), "stored byte 64");
  check_differs(Edited().after(" interrupt ").replace_word("pre"), "interrupt pre: the replay has none");
  const auto lacking = Edited().after(" interrupt post").remove_line().replay();
  CHECK(lacking.status == 1);
  CHECK_THAT(lacking.out, Catch::Contains("only the replay has") && Catch::Contains("interrupt post"));
}

TEST_CASE("a replay uses the trace's stimulus") {
  CHECK(Edited().after(" poke").after("\n+ ").change_digit().replay().status == 1);
  CHECK(Edited().after("design dram.latency_ns=").replace_word("300").replay().status == 1);
  CHECK(Edited("fault").after("bus-error").remove_line().replay().status == 1);
}

TEST_CASE("a replay on edited RTL fails where it hangs and leaves a waveform", "[full]") {
  const ScratchFolder folder;
  copy_deaf_rtl(folder / "rtl");
  const Finished finished = run_program({"replay", sample("inference"), "--rtl", "all", "--rtl-dir",
                                         folder / "rtl", "--waves", folder / "waves.fst", "--json"});
  CHECK(finished.json(1)["difference"]["line"] == Edited().after(" read-burst post").line());
  CHECK(std::filesystem::file_size(folder / "waves.fst") > 1000);
}

TEST_CASE("a trace may be saved and annotated as people do") {
  Edited trace;
  std::istringstream lines(trace.text);
  trace.text = "\xEF\xBB\xBF# mine\r\n";
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('+')) std::ranges::transform(line, line.begin(), toupper);
    trace.text += '\t' + std::regex_replace(line, std::regex("=0x"), "=0X") + " # a note\r\n\r\n";
  }
  check_passes(trace.replay({"--json"}));
}

TEST_CASE("a trace that cannot be played is refused with its line") {
  check_refused_there(Edited().after("hydrate-trace ").replace_word("2"), "version 2");
  check_refused_there(Edited().replace_word("hello"), "no trace");
  check_refused_there(Edited().after("nnpe.lanes=").replace_word("7"), "power of two");
  check_refused_there(Edited().after("\nmemory ").replace_word("0x100000001"), "memory must be");
  check_refused_there(Edited().after(" poke address=").replace_word("0xffffff00"), "outside the memory");
  check_refused_there(Edited().after(" poke ").after("bytes=").replace_word("4000000000"), "follow");
  check_refused_there(Edited().after("\n+ ").insert("g"), "hexadecimal");
  check_refused_there(Edited().after(" interrupt ").replace_word("lstm3"), "an engine");
  check_refused_there(Edited().after(" write pre offset=").replace_word("2"), "multiple of 4");
  check_refused_there(Edited().after(" read nnpe").line_start().replace_word("2"), "3 cycles apart");
  check_refused_there(Edited().after(" read-burst").after("beats=").replace_word("0"), "at least one");
  check_refused_there(Edited().after(" interrupt").line_start().replace_word("1"), "out of order");
  check_refused_there(Edited().after(" end").line_start().replace_word("9000000000000000000"), "too far");
  check_refused_there(Edited().after(" interrupt post").cut(), "cut short");
  check_refused_there(Edited().after(" read-burst nnpe").cut(), "ends before");
  check_refused_there(Edited().after(" end\n").insert("0 reset\n"), "follow the end");
  check_refused(run_program({"replay", data_folder()}), {"not a plain file"});
  check_refused(Edited().replay({"--waves", "unused.fst"}), {"--rtl all"});
}

TEST_CASE("a sealed descriptor with more channels than its tiles hold is refused") {
  Edited trace;
  const std::size_t first = trace.text.find("bytes=128\n+ 0100") + std::strlen("bytes=128\n+ ");
  const auto byte = [&](int number) { return first + 2 * number + (number < 64 ? 0 : std::strlen("\n+ ")); };
  // A high bit of output_channels, and the same bit of the seal.
  for (const int number : {102, 126}) {
    const int value = std::stoi(trace.text.substr(byte(number), 2), nullptr, 16);
    trace.text.replace(byte(number), 2, fmt::format("{:02x}", value ^ 1));
  }
  check_refused(trace.replay(), {"edited.trace:", "the tiles do not suit"});
}

TEST_CASE("a trace of int8 or fp32 lanes replays") {
  const ScratchFolder folder;
  const std::string type = GENERATE("lane.type=int8", "lane.type=fp32");
  REQUIRE(on_small("run", {"--record", folder / "trace", "--frames", "2", "--set", type, "--set",
                           "nnpe.buffer_kib=8"})
              .status == 0);
  check_passes(run_program({"replay", folder / "trace", "--json"}));
}

TEST_CASE("a run that fails leaves the earlier files alone") {
  const ScratchFolder folder;
  write_file(folder / "old", "kept");
  check_refused(
      on_tiny("run", {"--record", folder / "old", "--timeline", folder / "new", "--set", "hd.max_classes=1"}),
      {"hd.max_classes"});
  check_refused(on_tiny("run", {"--record", folder / "old", "--timeline", folder / "./old"}),
                {"named twice"});
  CHECK(on_tiny("cosim", {"--record", folder / "old", "--inject-delay", "5", "--no-waves"}).status == 1);
  CHECK(read_file(folder / "old") == "kept");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

}  // namespace
}  // namespace hydrate::test
