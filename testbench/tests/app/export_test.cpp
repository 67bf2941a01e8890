// testbench/onnx checks the file's values.
#include <catch2/catch.hpp>

#include "model/base/files.hpp"
#include "testbench/tests/app/program.hpp"

using namespace hydrate;
using namespace hydrate::test;
using Catch::Contains;

TEST_CASE("export writes a whole pipeline, with test data for each of its outputs") {
  const ScratchFolder folder;
  const Arguments files{"-o", folder / "model.onnx", "--test-data", folder / "data", "--json"};
  Arguments every_layer = files;
  every_layer.emplace_back("--every-layer");
  CHECK(on_small("export", every_layer).json()["outputs"].size() > 5);

  const auto summary = on_small("export", files).json();
  CHECK(summary["bytes"] == read_file(folder / "model.onnx").size());
  CHECK(summary["input"]["name"] == "pixels");
  REQUIRE(summary["outputs"].size() == 5);
  CHECK(summary["outputs"][4]["name"] == "class");
  CHECK_THAT(summary["notes"].dump(), Contains("seeded"));
  CHECK(exists(folder / "data/output_4.pb"));
  CHECK_FALSE(exists(folder / "data/output_5.pb"));
}

TEST_CASE("a refused export leaves the files as they were") {
  const ScratchFolder folder;
  const std::string file = folder / "model.onnx";
  write_file(file, "old");
  check_refused(on_small("export", {"-o", file, "--test-data", file}), {"cannot be written"});
  check_refused(on_small("export", {"-o", folder / "absent/model.onnx"}), {"cannot be written"});
  CHECK(read_file(file) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}
