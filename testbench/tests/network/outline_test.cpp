#include <catch2/catch.hpp>

#include "model/base/configs.hpp"
#include "model/base/files.hpp"
#include "model/network/graph.hpp"
#include "model/network/validate.hpp"
#include "testbench/tests/network/small_network.hpp"

namespace hydrate::test {
namespace {

using Catch::Contains;

TEST_CASE("the paper's outline has ResNet-50's sizes and no values") {
  const Network network = open_network({.with_values = false});
  CHECK(network.name == "paper");
  CHECK_FALSE(has_values(network));
  CHECK(network.layers.size() == 53 + 2);
  CHECK(network.features() == 2048);
  CHECK(count_weights(network) == 23'454'912 + 4096 * 3072 + 2048 * 1536);
  CHECK(count_products(network) == 4'087'136'256);
  CHECK(network.window == 12);
  CHECK(network.classifier.classes == 101);
}

TEST_CASE("a block downsamples just before its last convolution") {
  const Network network = open_network({.name_or_file = "small", .with_values = false});
  const Layer& downsample = network.layers.at(4);
  const Layer& last = network.layers.at(5);
  CHECK(downsample.name == "layer1.0.downsample.0");
  CHECK(downsample.input == 2);
  CHECK_FALSE(downsample.relu);
  CHECK(last.name == "layer1.0.conv3");
  CHECK(last.input == 4);
  CHECK(last.residual == 5);
  CHECK(last.relu);
}

TEST_CASE("a faulty description is refused with its file, place and cause") {
  const auto [before, after, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"widths", "widhts", "line 12: unknown key 'resnet.widhts'; did you mean 'resnet.widths'?"},
      {"version = 1", "version = 2", "version 2"},
      {"window = 4", "", "'lstm.window' is missing"},
      {"window = 4", "window = 0", "'lstm.window' takes positive whole numbers"},
      {"window = 4", "window = 4.5", "'lstm.window' takes positive whole numbers"},
      {"window = 4", "window = = 4", "line 18"},
      {"[24, 16]", "24", "'lstm.hidden' takes a list"},
      {"[24, 16]", "[24, 2000000000]", "LSTM layer 1: the number of hidden units is 2000000000"},
      {"bottleneck = true", "bottleneck = 1", "true or false"},
      {"[2, 1]", "[2]", "1 stages and 2 widths"},
      {"[2, 1]", "[2, 2000000000]", "blocks in stage 2"},
      {"[12, 20]", "[12, 20000]", "the number of weights is"},
      {"height = 32", "height = 70000", "the frame: the height is 70000"},
  }));
  const ScratchFolder folder;
  const auto path = folder / "mine.toml";
  write_file(path, replaced(read_file(find_config("networks", "small")), before, after));
  CHECK_THAT(refusal([&] { open_network({path}); }), Contains("mine.toml: ") && Contains(cause));
}

TEST_CASE("an unknown network or an impossible hypervector is refused") {
  CHECK_THAT(refusal([] { open_network({"smal"}); }), Contains("sfc, small"));
  CHECK_THAT(refusal([] {
               open_network({"small", 100});
             }),
             Contains("100 dimensions are not a multiple of 8"));
}

}  // namespace
}  // namespace hydrate::test
