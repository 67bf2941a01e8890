// Job arrays. The quick cases put a script in sbatch's place; with_slurm runs the [.slurm] ones on the real
// thing.
#include <cstdlib>
#include <regex>

#include "model/base/process.hpp"
#include "testbench/tests/explore/small_sweep.hpp"

namespace hydrate::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

constexpr const char* kAwkwardName = "it's a $HOME; 100%a `x`";

std::string searched_space() { return std::string(kWideSpace) + "[search]\npopulation = 16\nbudget = 16\n"; }

// Gives the PATH with an sbatch that notes its options, and runs every task but `lost` in turn.
std::string stand_in(const ScratchFolder& folder, int lost = 0) {
  write_file(folder / "sbatch", "#!/bin/sh\nlost=" + std::to_string(lost) + R"sh(
echo "$@" >>"$(dirname "$0")/calls"
for word; do case $word in --array=*) tasks=${word##*-} ;; esac; done
for task in $(seq "$tasks"); do
  if [ "$task" = $lost ]; then echo node failure; else SLURM_ARRAY_TASK_ID=$task sh "$word"; fi >"task-$task.log" 2>&1
done
)sh");
  fs::permissions(folder / "sbatch", fs::perms::owner_all);
  return "PATH=" + folder.path().string() + ":" + std::getenv("PATH");
}

Arguments regression(const fs::path& out, const Arguments& more = {}) {
  Arguments all{"cosim", "--random", "5",     "--seed", "19872",   "--rtl",
                "post",  "--json",   "--out", out,      "--junit", out.string() + ".xml"};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

std::string timeless_junit(const fs::path& out) {
  return std::regex_replace(read_file(out.string() + ".xml"), std::regex(R"(time="[^"]*")"), "");
}

void check_sweep_on_slurm(const SmallSweep& sweep, const Arguments& variables) {
  sweep.json("local");
  const Arguments options{"--slurm", "3", "--sbatch=--time=10", "--json"};
  CHECK(run_program(sweep.command(options, kAwkwardName), variables).json()["simulated"] > 3);
  sweep.check_same("local", kAwkwardName);
  CHECK_FALSE(fs::exists(sweep.folder / kAwkwardName / "slurm"));
}

TEST_CASE("a sweep as job arrays gives the rows of a local run") {
  const SmallSweep sweep(GENERATE(std::string(kMixedSpace), searched_space()));
  check_sweep_on_slurm(sweep, {stand_in(sweep.folder)});
  CHECK_THAT(read_file(sweep.folder / "calls"), Contains("--time=10 --wait --array=1-3"));
}

TEST_CASE("a sweep that loses a task says why, and resumes with that task's points") {
  const SmallSweep sweep(kMixedSpace);
  const Arguments command = sweep.command({"--slurm", "3", "--json"});
  const Finished failed = run_program(command, {stand_in(sweep.folder, 2)});
  CHECK(failed.status == 3);
  CHECK_THAT(failed.err, Contains("4 of 12 points undone") && Contains("Task 2: node failure"));
  CHECK(run_program(command, {stand_in(sweep.folder)}).json()["resumed"] > 0);
  sweep.json("local");
  sweep.check_same("out", "local");

  const Finished absent = run_program(sweep.command({"--slurm", "3"}, "other"), {"PATH=/nowhere"});
  CHECK(absent.status == 3);
  CHECK_THAT(absent.err, Contains("sbatch cannot be run"));
}

TEST_CASE("a regression that loses a task runs only that one again, and merges to the local result") {
  const ScratchFolder folder;
  const Arguments command = regression(folder / "out", {"--slurm", "3"});
  const Finished failed = run_program(command, {stand_in(folder, 2)});
  CHECK(failed.status == 3);
  CHECK_THAT(failed.err, Contains("1 of 3 tasks"));
  CHECK(run_program(command, {stand_in(folder)}).json() == run_program(regression(folder / "local")).json());
  CHECK_THAT(read_file(folder / "calls"), Contains("--array=1-1 "));
  CHECK(timeless_junit(folder / "out") == timeless_junit(folder / "local"));
}

TEST_CASE("on Slurm, a sweep gives the rows of a local run", "[.slurm]") {
  check_sweep_on_slurm(SmallSweep(GENERATE(std::string(kMixedSpace), searched_space())), {});
}

TEST_CASE("on Slurm, tasks outlive a killed sweep, and the next run takes their results", "[.slurm]") {
  const SmallSweep sweep(kMixedSpace);
  // The array is held until the sweep is dead, so only the tasks can have simulated.
  Arguments command{"bash", "-c",
                    R"sh("$@" --sbatch=--hold & until job=$(squeue -h -t PD -o %F) && [ "$job" ]; do
    kill -0 $! || exit; sleep 0.1; done
    kill -KILL $!; scontrol release "$job"; while [ "$(squeue -h)" ]; do sleep 0.2; done)sh",
                    "bash", HYDRATE_PROGRAM};
  for (const std::string& word : sweep.command({"--slurm", "2"})) command.push_back(word);
  run_tool(command, "/");
  CHECK_FALSE(fs::exists(sweep.folder / "out/results.csv"));
  CHECK(sweep.run({"--slurm", "2", "--json"}).json()["resumed"] == 6);
  sweep.json("local");
  sweep.check_same("out", "local");
}

TEST_CASE("on Slurm, an option that sbatch refuses is quoted", "[.slurm]") {
  const Finished refused = SmallSweep(kMixedSpace).run({"--slurm", "2", "--sbatch", "--partition=absent"});
  CHECK(refused.status == 3);
  CHECK_THAT(refused.err, Contains("invalid partition"));
}

TEST_CASE("on Slurm, a regression gives the local result, failures included", "[.slurm]") {
  const ScratchFolder folder;
  const fs::path out = folder / kAwkwardName;
  CHECK(run_program(regression(out, {"--slurm", "3"})).json() ==
        run_program(regression(folder / "local")).json());
  CHECK(timeless_junit(out) == timeless_junit(folder / "local"));
  CHECK_FALSE(fs::exists(out));

  Arguments options{"--rtl-dir", miscounting_rtl(folder)};
  const auto local = run_program(regression(out, options)).json(1);
  fs::remove_all(out);
  options.insert(options.end(), {"--slurm", "2"});
  CHECK(run_program(regression(out, options)).json(1) == local);
  CHECK(fs::exists(out / "seed-19876/run.sh"));
}

}  // namespace
}  // namespace hydrate::test
