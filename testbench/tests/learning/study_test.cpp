// Accuracy in studies, sweeps and reports.
#include "testbench/tests/learning/course.hpp"

namespace hydrate::test {
namespace {

using Catch::Contains;

TEST_CASE("each study falls from full accuracy to about chance, and writes its plot") {
  const Course course;
  const auto [study, values] = GENERATE(table<std::string, const char*>(
      {{"dimensions", "8,512"}, {"noise", "0,255"}, {"flips", "0,0.5"}, {"weight-flips", "1e-9,0.5"}}));
  const auto result = course.json({"study", study, course.train, "--check", course.test, "--network", "small",
                                   "--values", values, "--repeats", "8", "--out", course.folder / "out"});
  const auto& points = result["points"];
  CAPTURE(points);
  REQUIRE(points.size() >= 4);
  const int good = study == "dimensions" ? 1 : 0;
  CHECK(points[points.size() - 2 + good]["mean"] == 100);
  CHECK(points[points.size() - 1 - good]["mean"] < 95);
  CHECK_THAT(read_file(course.folder / "out" / (study + "-accuracy.svg")),
             Contains(points[0]["curve"].get<std::string>()));
  CHECK_THAT(read_file(course.folder / "out" / (study + ".csv")), Contains("figure,unit,curve,value,mean"));
}

TEST_CASE("a study refuses values and options that are not its own") {
  const Course course;
  const auto study = [&](const char* name, const char* option, const char* value) {
    return course.run(
        {"study", name, course.train, "--network", "small", "--hold-out", "0.5", option, value});
  };
  check_refused(study("flips", "--values", "30"), {"from 0 to 1"});
  check_refused(study("dimensions", "--values", "100"), {"multiple of 8"});
  check_refused(study("noise", "--epochs", "3"), {"only for the study of lambda"});
}

TEST_CASE("a sweep and a report give each design the accuracy that eval does") {
  const Course course;
  course.teach("enroll");
  // Between two classes, so that fewer dimensions change some answers.
  for (int clip = 0; clip < 24; ++clip) {
    VideoWriter writer(fmt::format("{}/red/{}.avi", course.test, clip), 40, 36, 25);
    writer.write({40, 36, Bytes(3 * 40 * 36, 11 * clip)});
    writer.publish();
  }
  const std::string sweep = course.folder / "sweep.toml", out = course.folder / "swept";
  const std::string text =
      "version = 1\ndesign = 'small'\nnetwork = 'taught.hyd'\nobjectives = ['accuracy', 'latency_ms']\n"
      "[axes]\nhd.dimensions = [64, 128, 256]\n";
  write_file(sweep, text);
  const auto explore = [&] {
    return run_program({"explore", sweep, "--out", out, "--json"}, {"HYDRATE_CACHE=" + course.cache});
  };
  check_refused(explore(), {"accuracy needs labelled data"});
  write_file(sweep, "test_data = 'test'\n" + text);
  explore().json();
  const auto points = nlohmann::json::parse(read_file(out + "/results.json"))["points"];
  CHECK(points[0]["figures"]["accuracy"] != points[2]["figures"]["accuracy"]);
  for (int index = 0;
       const char* dimensions : {"hd.dimensions=64", "hd.dimensions=128", "hd.dimensions=256"}) {
    const auto with_design = [&](Arguments arguments) {
      arguments.insert(arguments.end(), {"--network", course.network, "--set", dimensions});
      return course.json(arguments);
    };
    const auto& figures = points[index++]["figures"];
    CHECK(with_design({"eval", course.test})["accuracy"] == figures["accuracy"]);
    CHECK(with_design({"run", "--timing-only"})["latency_ms"] == figures["latency_ms"]);
    CHECK(with_design({"report", "--test-data", course.test})["designs"][0]["accuracy"] ==
          figures["accuracy"]);
  }
  write_clip(course.clip(0, 5), 0, 9);
  check_refused(explore(), {"the test data"});
  check_refused(course.run({"report", "--network", "small", "--test-data", course.test}),
                {"seeded exemplars"});
}

}  // namespace
}  // namespace hydrate::test
