#include <fmt/core.h>

#include "model/base/process.hpp"
#include "testbench/tests/traces/samples.hpp"

namespace hydrate::test {
namespace {

// With the README's own command, and without optimisation, which would take longer than it saves.
void compile(const std::filesystem::path& bench) {
  const std::string readme = read_file(bench / "README.md");
  const std::size_t start = readme.find("\nverilator ") + 1;
  run_tool(
      {"sh", "-c",
       readme.substr(start, readme.find('\n', start) - start) + " -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0'"},
      bench);
}

ProcessResult run_bench(const std::filesystem::path& bench) {
  // $fatal aborts.
  return run_process({"sh", "-c", "ulimit -c 0; obj_dir/Vhydrate_bench"}, bench);
}

void check_fails(const ProcessResult& result, std::int64_t line, const std::string& what) {
  CHECK(result.status != 0);
  CHECK_THAT(result.output,
             Catch::Contains(fmt::format("FAIL trace line {}: {}", line, what)) && !Catch::Contains("PASS"));
}

TEST_CASE("the bench passes the samples and fails on each kind of difference") {
  const ScratchFolder bench;
  const auto write = [&](const Edited& trace) { trace.replay({"--bench", bench.path(), "--json"}).json(); };
  write(Edited());
  compile(bench.path());
  for (const std::string& name : kSamples) {
    write(Edited(name));
    const ProcessResult result = run_bench(bench.path());
    CHECK(result.status == 0);
    CHECK_THAT(result.output, Catch::StartsWith("PASS"));
  }

  const auto check = [&](const Edited& trace, const std::string& what, int lines_back = 0) {
    write(trace);
    check_fails(run_bench(bench.path()), trace.line() - lines_back, what);
  };
  check(Edited().after(" read hd").after("value=").replace_word("0x77"), "register value");
  check(Edited().after(" read-burst nnpe address=").replace_word("0"), "burst address");
  check(Edited().after(" write-burst pre").after("beats=").replace_word("99"), "burst beats");
  check(Edited().after(" read-burst post").after("accepted=").replace_word("9000"),
        "a burst's address is valid");
  check(Edited().after(" retire hd").after("bit_ops=").replace_word("5"), "counter");
  check(Edited().after(" retire pre").after("\n+ ").change_digit(), "stored byte 0", 1);
  write(Edited().after(" interrupt post").remove_line());
  CHECK_THAT(run_bench(bench.path()).output, Catch::Contains("the interrupt rises"));
}

TEST_CASE("the bench fails on RTL that hangs", "[full]") {
  const ScratchFolder folder;
  copy_deaf_rtl(folder / "rtl");
  Edited().replay({"--bench", folder / "bench", "--rtl-dir", folder / "rtl", "--json"}).json();
  compile(folder / "bench");
  check_fails(run_bench(folder / "bench"), Edited().after(" read-burst post").line(), "a burst's address");
}

TEST_CASE("a bench overwrites nothing but a bench") {
  const ScratchFolder folder;
  write_file(folder / "README.md", "mine");
  check_refused(Edited().replay({"--bench", folder.path()}), {"holds other files"});
  CHECK(read_file(folder / "README.md") == "mine");
}

}  // namespace
}  // namespace hydrate::test
