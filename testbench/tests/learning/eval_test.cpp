#include <catch2/catch.hpp>

#include "model/base/files.hpp"
#include "model/import/quantiser.hpp"
#include "model/network/network_file.hpp"
#include "testbench/tests/app/program.hpp"

using namespace hydrate;
using namespace hydrate::test;
using Catch::Contains;

TEST_CASE("eval counts the rows whose largest output is their label") {
  FloatNetwork identity{{.frame = {{1, 1, 2}},
                         .layers = {{.name = "scores", .output = {{1, 1, 2}}}},
                         .window = 1,
                         .takes_pictures = false}};
  FloatLayer& layer = identity.layers.emplace_back(FloatLayer{{Matrix(2, 2), {0, 0}}});
  layer.weights.values = {1, 0, 0, 1};
  const ScratchFolder folder;
  const std::string network = folder / "identity.hyd", rows = folder / "rows.csv";
  save_network(quantise(identity, std::vector<Sample>{Floats{-1, 9}}).network, network);

  write_file(rows, "3,2,0\n2,3,1\n-1,50,1\n8,7,1\n");
  const auto result = run_program({"eval", rows, "--network", network, "--json"}).json();
  CHECK(result["samples"] == 4);
  CHECK(result["accuracy"] == 0.75);
  CHECK_THAT(result["notes"].dump(), Contains("1 of the input's 8 numbers lie outside"));

  write_file(rows, "3,2,2\n");
  check_refused(run_program({"eval", rows, "--network", network}), {"rows.csv, row 1", "from 0 to 1"});
  check_refused(run_program({"eval", rows, "--network", "small"}), {"rows.csv", "file and label"});
}
