#include <csignal>

#include "model/network/network_file.hpp"
#include "testbench/tests/learning/course.hpp"
#include "testbench/tests/network/small_network.hpp"

namespace hydrate::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

bool can_train() {
  const bool is_built = fs::exists(fs::path(HYDRATE_PROGRAM).parent_path() / "libhydrate_torch.so");
  if (!is_built) std::puts("SKIPPED: LibTorch is absent");
  return is_built;
}

TEST_CASE("the simulator does not load LibTorch, and says so where training cannot") {
  const Course course;
  CHECK_THAT(run_tool({"ldd", HYDRATE_PROGRAM}, "."), Contains("libsystemc") && !Contains("torch"));
  const ProcessResult alone =
      course.shell(R"(cp "$0" . && ./hydrate train "$1" --network small -o x.hyd)", {course.train});
  CHECK(alone.status == 3);
  CHECK_THAT(alone.output, Contains("install LibTorch"));
}

TEST_CASE("train learns the order of frames, which no single frame shows") {
  if (!can_train()) return;
  const Course course;
  for (int group = 1; group <= 6; ++group) {
    for (const bool brightens : {false, true}) {
      const fs::path file = fmt::format("{}/{}/{}.avi", group > 4 ? course.test : course.train,
                                        brightens ? "dawn" : "dusk", group);
      fs::create_directories(file.parent_path());
      VideoWriter writer(file, 40, 36, 25);
      for (int frame = 0; frame < 12; ++frame)
        writer.write({40, 36, Bytes(3 * 40 * 36, (7 * group) % 10 + 20 * (brightens ? frame : 11 - frame))});
      writer.publish();
    }
  }
  const auto made = course.teach("train", {"--check", course.test, "--rate", "0.02"});
  for (const char* key : {"teacher_accuracy", "student_accuracy", "accuracy"}) CHECK(made["check"][key] == 1);
  CHECK(made["mean_bits"] == 4);
  CHECK(load_network(course.network).layers == open_network({"small"}).layers);
  CHECK(course.json({"eval", course.test, "--network", course.network})["accuracy"] == 1);
  CHECK(fs::is_empty(course.cache + "/training"));
}

TEST_CASE("training that is killed resumes, and ends in the same file") {
  if (!can_train()) return;
  const Course course;
  course.teach("train", {"--epochs", "300"});
  const std::string unbroken = read_file(course.network);
  const ProcessResult killed = course.shell(
      R"sh("$0" train "$1" --network small --design small --epochs 300 -o "$2" &
           while kill -0 $! && [ -z "$(ls cache/training | grep -v part)" ]; do :; done; kill -KILL $!; wait $!)sh",
      {course.train, course.network});
  REQUIRE(killed.status == 128 + SIGKILL);
  CHECK(course.teach("train", {"--epochs", "20"})["resumed_steps"] == 0);
  CHECK(course.teach("train", {"--epochs", "300"})["resumed_steps"] > 0);
  CHECK(read_file(course.network) == unbroken);
}

TEST_CASE("the bit loss takes bits away") {
  if (!can_train()) return;
  const Course course;
  const auto points = course.json({"study", "lambda", course.train, "--check", course.test, "--network",
                                   "small", "--values", "0,1"})["points"];
  const auto bits = [&](double lambda) -> double {
    return (*std::find_if(points.begin(), points.end(), [&](auto& point) {
      return point["curve"] == "ours" && point["value"] == lambda;
    }))["mean"];
  };
  CHECK(bits(0) == 4);
  CHECK(bits(1) <= 3);
}

TEST_CASE("every kind of CNN layer learns, and the student's features are the hardware's", "[full]") {
  if (!can_train()) return;
  const Course course;
  const std::string every = kEveryKind, description = course.folder / "every.toml";
  write_file(description, replaced(every.substr(0, every.find("  { kind = \"lstm\"")),
                                   "hd =", "lstm = { hidden = [24, 16], window = 4 }\nhd =") +
                              "{ kind = \"global_pool\" }]\n");
  const std::string start = GENERATE(true, false) ? description : "small";
  const auto made =
      course.json({"train", course.train, "--network", start, "-o", course.network, "--whole", "--epochs",
                   "40", "--rate", "0.03", "--check", course.test, "--set", "nnpe.sparse=true"});
  CHECK(made["feature_error"] < 1);
  CHECK(made["check"]["accuracy"] > 0.8);
  const Network before = open_network({.name_or_file = start, .pruned = true}),
                after = load_network(course.network);
  CHECK(after.layers[0].weights != before.layers[0].weights);
  // A sparse design refuses weights that are no longer pruned.
  course.json({"run", "--network", course.network, "--frames", "1", "--set", "nnpe.sparse=true"});
}

TEST_CASE("train refuses what it cannot learn") {
  const Course course;
  check_refused(course.run({"train", course.train, "--network", "hd", "-o", course.network}),
                {"no video pipeline"});
  check_refused(course.run({"train", course.train, "-o", course.network, "--rate", "nan"}), {"--rate"});
  if (!can_train()) return;
  check_refused(course.run({"train", course.train, "--network", "small", "-o", course.network, "--without",
                            "red,blue"}),
                {"only the class 'green'"});
}

}  // namespace
}  // namespace hydrate::test
