// Searches, and sweeps that are interrupted.
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <csignal>
#include <random>
#include <set>

#include "app/explore/evolution.hpp"
#include "model/base/process.hpp"
#include "testbench/tests/explore/small_sweep.hpp"

namespace hydrate::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using nlohmann::json;

std::string searched(int budget, const std::string& more = "") {
  return fmt::format("{}[search]\npopulation = 8\nbudget = {}\n{}", kWideSpace, budget, more);
}

TEST_CASE("evolution finds the best of 10^12 points in a few thousand") {
  std::set<Genome> seen;
  double best = 1e9;
  evolve({std::vector(12, 10), 1, 32, 1}, [&](const std::vector<Genome>& genomes) {
    Generation generation;
    for (const Genome& genome : genomes) {
      double cost = 0;
      for (int axis = 0; axis < 12; ++axis) cost += std::abs(genome[axis] - axis % 10);
      best = std::min(best, cost);
      const bool is_new = seen.insert(genome).second;
      generation.costs.push_back({is_new ? cost : 1e4});
      generation.new_points += is_new ? 1 : 0;
    }
    generation.is_last = best == 0 || seen.size() > 4000;
    return generation;
  });
  CHECK(best == 0);
}

TEST_CASE("a search spends its budget on simulations alone, whatever the number of cores") {
  const SmallSweep sweep(searched(20));
  const json result = sweep.run({"--jobs", "1", "--json"}).json();
  CHECK(result["searched"] == true);
  CHECK(result["simulated"] == 20);
  CHECK(result["visited"] > 20);
  std::set<json> distinct;
  for (const json& point : sweep.points()) distinct.insert(point["settings"]);
  CHECK(result["visited"] == distinct.size());

  sweep.run({"--jobs", "3", "--json"}, "three").json();
  sweep.check_same("out", "three");
  sweep.rewrite(searched(20, "seed = 2"));
  sweep.json("other");
  CHECK(sweep.points("other") != sweep.points());
}

TEST_CASE("a search is led to a feasible corner that chance would not find") {
  // Fewer than one point in a million is this small.
  const SmallSweep sweep(R"(objectives = "latency_ms"
[axes]
nnpe.buffer_kib = { from = 2, to = 1000 }
pre.buffer_pixels = { from = 1024, to = 1024000, step = 1024 }
hd.max_features = { from = 32, to = 4096, step = 32 }
hd.dimensions = { from = 256, to = 32768, times = 2 }
lstm.parameter_rows = { from = 64, to = 4096, step = 64 }
[constraints]
memory_bytes = { most = 120000 }
[search]
population = 16
budget = 4
)");
  const json result = sweep.json();
  CHECK(result["feasible"] == 4);
  CHECK(result["visited"] > 100);
}

TEST_CASE("a search that runs out of points says so") {
  const SmallSweep sweep(std::string(kMixedSpace) + "[search]\nbudget = 10\npopulation = 8\n");
  const json result = sweep.json();
  CHECK(result["visited"] >= 20);
  CHECK_THAT(result["notes"].dump(), Contains("of its 10 simulations"));
}

TEST_CASE("a larger budget gives what it would have given alone, and a smaller one is refused") {
  const SmallSweep sweep(searched(8));
  sweep.json();
  sweep.rewrite("# A comment changes nothing.\n" + searched(16));
  CHECK(sweep.json()["resumed"] == 8);
  sweep.json("long");
  sweep.check_same("out", "long");
  sweep.rewrite(searched(8));
  check_refused(sweep.run(), {"search.budget of at least 16", "untouched"});
  sweep.check_same("out", "long");
  const auto designs = [&](const char* out) {
    return std::distance(fs::directory_iterator(sweep.folder / out / "pareto"), {});
  };
  CHECK(designs("out") == designs("long"));
}

TEST_CASE("a smaller budget that still covers the space is taken") {
  const SmallSweep sweep("[axes]\nnnpe.units = [2, 4]\n");
  sweep.json();
  sweep.rewrite("search.budget = 2\n[axes]\nnnpe.units = [2, 4]\n");
  CHECK(sweep.json()["resumed"] == 2);
}

TEST_CASE("a rerun removes what a sweep has left, and nothing of the user's") {
  const SmallSweep sweep("");
  sweep.json();
  const fs::path out = sweep.folder / "out";
  const std::string design = read_file(out / "pareto/point-1.toml");
  const Arguments mine{"slurm/job.sh", "slurm/hydrate-backup/task-1.jsonl", "pareto/point-7.toml",
                       "verified/notes.json"};
  for (const std::string& name : mine) {
    fs::create_directories((out / name).parent_path());
    write_file(out / name, design);
  }
  write_file(out / "pareto/point-8.toml", std::string(design).replace(design.find('1'), 1, "8"));
  fs::create_directory(out / "slurm/hydrate-a1b2c3");
  write_file(out / "slurm/hydrate-a1b2c3/task-1", "0\n");
  fs::copy(out / "journal.jsonl", out / "slurm/hydrate-a1b2c3/task-1.jsonl");
  sweep.json();
  for (const std::string& name : mine) CHECK(read_file(out / name) == design);
  CHECK_FALSE(fs::exists(out / "pareto/point-8.toml"));
  CHECK_FALSE(fs::exists(out / "slurm/hydrate-a1b2c3"));
}

TEST_CASE("a sweep killed at random moments and resumed gives the uninterrupted result") {
  const SmallSweep sweep(
      GENERATE(searched(40),
               std::string("[axes]\nnnpe.units = [1, 2, 3, 4]\ncpu.register_ns = { from = 1, to = 10 }")));
  sweep.json("whole");
  const auto size = fs::file_size(sweep.folder / "whole/journal.jsonl");
  // By the journal's size and not by the clock, so that the kills fall within the run on any host.
  const std::string kill_at = R"sh(bytes=$1 journal=$2; shift 2; "$@" & while kill -0 $! 2>/dev/null; do
    [ "$(stat -c %s "$journal" 2>/dev/null || echo 0)" -ge "$bytes" ] && kill -KILL $! && break; done; wait $!)sh";
  std::mt19937 dice(7);
  int kills = 0;
  for (std::uintmax_t bytes = 0; bytes < size; bytes += 1 + dice() % (size / 3)) {
    Arguments command{
        "bash",         "-c", kill_at, "bash", std::to_string(bytes), sweep.folder / "out/journal.jsonl",
        HYDRATE_PROGRAM};
    for (const std::string& word : sweep.command()) command.push_back(word);
    kills += run_process(command, "/").status == 128 + SIGKILL ? 1 : 0;
  }
  CHECK(kills >= 2);
  CHECK(sweep.json()["resumed"] > 0);
  sweep.check_same("out", "whole");
  CHECK(fs::file_size(sweep.folder / "out/journal.jsonl") == size);  // no point was run twice
}

TEST_CASE("a journal that is cut anywhere, or damaged, loses only those lines") {
  const SmallSweep sweep(kMixedSpace);
  sweep.json("whole");
  const std::string whole = read_file(sweep.folder / "whole/journal.jsonl");
  std::string damaged = whole;
  damaged.replace(whole.find("\"figures\""), 9, 9, '\0');
  fs::create_directory(sweep.folder / "out");
  for (const std::string& left :
       {whole.substr(0, 20), whole.substr(0, whole.size() / 2), whole.substr(0, whole.size() - 1), damaged}) {
    write_file(sweep.folder / "out/journal.jsonl", left);
    CHECK(sweep.json()["damaged_lines"] == (left == damaged ? 1 : 0));
    sweep.check_same("out", "whole");
  }
}

TEST_CASE("results are neither resumed nor lost after a change to what they came from") {
  const SmallSweep sweep("");
  const std::map<std::string, std::string> files{
      {"sweep.toml",
       "version = 1\ndesign = \"design.toml\"\nnetwork = \"network.toml\"\n[axes]\nnnpe.units = [2]\n"},
      {"design.toml", "version = 1\nextends = \"small\"\ntechnology = \"part.toml\"\n"},
      {"part.toml", "version = 1\nextends = \"zu3eg\"\n"},
      {"network.toml", read_file(data_folder() / "configs/networks/small.toml")}};
  for (const auto& [name, text] : files) write_file(sweep.folder / name, text);
  sweep.json();
  const std::string journal = read_file(sweep.folder / "out/journal.jsonl");

  for (const auto& [name, addition, what] :
       {std::tuple{"sweep.toml", "nnpe.lanes = [8]", "the sweep changed"},
        {"design.toml", "clock_mhz = 100", "design design.toml changed"},
        {"part.toml", "idle.device_w = 0.3", "technology part.toml changed"},
        {"network.toml", "\n", "network network.toml changed"}}) {
    write_file(sweep.folder / name, files.at(name) + addition);
    check_refused(sweep.run(), {what, "untouched"});
    write_file(sweep.folder / name, files.at(name));
  }
  CHECK(read_file(sweep.folder / "out/journal.jsonl") == journal);
  CHECK(sweep.json()["resumed"] == 1);

  write_file(sweep.folder / "out/journal.jsonl",
             std::string(journal).insert(journal.find("the program") + 14, "0"));
  check_refused(sweep.run(), {"the program changed"});
}

TEST_CASE("a folder that is in use, or that holds others' results, is refused") {
  const SmallSweep sweep("");
  fs::create_directory(sweep.folder / "out");
  write_file(sweep.folder / "out/results.csv", "mine");
  check_refused(sweep.run(), {"results.csv", "would be replaced"});
  CHECK(read_file(sweep.folder / "out/results.csv") == "mine");

  sweep.json("busy");
  std::FILE* held = std::fopen((sweep.folder / "busy/journal.jsonl").c_str(), "re");
  REQUIRE(flock(fileno(held), LOCK_EX) == 0);
  check_refused(sweep.run({}, "busy"), {"another run"});
  std::fclose(held);
}

TEST_CASE("fifty times the points take under 4 MiB more", "[.memory]") {
  const auto peak_kib = [](const std::string& more_axes, int points) {
    const SmallSweep sweep(R"(constraints.fits = false
search.budget = 50000
[axes]
nnpe.units = { from = 3, to = 12 }
nnpe.lanes = { from = 16, to = 256, times = 2 }
hd.encoder_bits = { from = 16, to = 256, times = 2 }
lstm.lanes = [[8, 8], [16, 8], [32, 16], [64, 32]]
)" + more_axes);
    Arguments command{"/usr/bin/time", "-o", sweep.folder / "kib", "-f", "%M", HYDRATE_PROGRAM};
    for (const std::string& word : sweep.command({"--jobs", "2"})) command.push_back(word);
    run_tool(command, "/");
    CHECK(sweep.json()["simulated"] == points);
    return std::stoi(read_file(sweep.folder / "kib"));
  };
  const int few = peak_kib("", 1000);
  const int many = peak_kib(R"(bus.width_bits = [256, 512]
nnpe.buffer_kib = { from = 2, to = 32, times = 2 }
clock_mhz = { from = 100, to = 300, step = 50 })",
                            50'000);
  WARN("peak KiB: " << few << " and " << many);
  CHECK(many < few + 4096);
}

}  // namespace
}  // namespace hydrate::test
