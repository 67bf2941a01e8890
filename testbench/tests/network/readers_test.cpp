#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "model/base/files.hpp"
#include "model/network/graph.hpp"
#include "model/network/validate.hpp"
#include "testbench/tests/network/small_network.hpp"
#include "testbench/tests/support.hpp"

namespace hydrate::test {
namespace {

using Catch::Contains;

constexpr const char* kHeader =
    "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, Strides,\n";

Network outline_in(const std::string& file, const std::string& text,
                   const std::vector<std::string>& sizes = {}) {
  const ScratchFolder folder;
  write_file(folder / file, text);
  return open_network({.name_or_file = folder / file, .with_values = false, .sizes = sizes});
}

Network table_of(const std::string& rows, const std::vector<std::string>& sizes = {}) {
  return outline_in("t.csv", kHeader + rows, sizes);
}

std::string notes_of(const Network& network) { return fmt::format("{}", fmt::join(network.notes, "\n")); }

TEST_CASE("the shipped networks have their published sizes") {
  // torchvision's parameter counts less biases and batch norms, and its MACs.
  const auto [name, weights, products] = GENERATE(table<std::string, std::int64_t, std::int64_t>({
      {"resnet18", 11'689'512 - 1000 - 9600, 1'814'073'344},
      {"resnet50", 25'557'032 - 1000 - 53'120, 4'089'184'256},
      {"resnet50-v1.5", 25'557'032 - 1000 - 53'120, 4'089'184'256},
      {"resnet50-v1", 25'557'032 - 1000 - 53'120, 3'857'973'248},
      {"vgg16", 138'357'544 - 13'416, 15'470'264'320},
      {"mobilenetv2", 3'504'872 - 1000 - 34'112, 300'774'272},
  }));
  const Network network = open_network({.name_or_file = name, .with_values = false});
  CHECK(network.name == name);
  CHECK(count_weights(network) == weights);
  CHECK(count_products(network) == products);
  CHECK(network.features() == 1000);
  CHECK(network.further_outputs.empty());
  CHECK_FALSE(network.has_classifier());
}

TEST_CASE("a description's input follows --size, and --cnn-alone drops a pipeline's head") {
  const auto open = [](const char* name, const std::vector<std::string>& sizes, bool alone = false) {
    return open_network({.name_or_file = name, .with_values = false, .sizes = sizes, .cnn_alone = alone});
  };
  CHECK(open("resnet50", {"height=720", "width=720"}).layers[0].output.shape == Shape{360, 360, 64});
  CHECK(open("lstm", {"steps=3"}).frame.shape == Shape{3, 1, 151});
  CHECK(open("hd", {"features=9"}).classifier_inputs() == 9);
  CHECK_THAT(refusal([&] { open("resnet50", {"side=720"}); }), Contains("no such size, only height, width"));
  CHECK_THAT(refusal([&] { open("resnet50", {"height=7.5"}); }), Contains("NAME=N"));
  CHECK_THAT(refusal([&] { open("resnet50", {"height=7", "height=8"}); }), Contains("twice"));
  const Network cnn = open("small", {}, true);
  CHECK_FALSE(cnn.is_video_pipeline());
  CHECK_FALSE(cnn.has_classifier());
  CHECK_THAT(refusal([&] { open("hd", {}, true); }), Contains("has no CNN"));
}

TEST_CASE("a table's layer that no tensor can hold runs in bands, with all its products") {
  const Network wide = table_of("big,1868,1868,3,3,128,64,1\n");
  CHECK(count_products(wide) == std::int64_t{1866} * 1866 * 64 * 9 * 128);
  CHECK_THAT(notes_of(wide), Contains("in bands of rows: big"));
  CHECK(count_products(outline_in("prime.csv", "Layer,M,N,K\ntall,65537,5,7\n")) == 65537 * 35);
}

TEST_CASE("a list of layers gives each its shape") {
  const Network network = outline_in("every.toml", kEveryKind);
  const auto layer = [&](const std::string& name) {
    return *std::ranges::find(network.layers, name, &Layer::name);
  };
  CHECK(layer("stem").output.shape == Shape{12, 10, 16});
  CHECK(layer("depthwise1").groups == 16);
  CHECK(layer("depthwise1").window == Window{3, 3, 1, 1, 2, 2, 2, 2});
  CHECK(layer("max_pool1").output.shape == Shape{6, 5, 16});
  CHECK(layer("upsample1").sources.columns.at(3) == 16);
  CHECK(layer("concat1").output.shape == Shape{12, 10, 32});
  CHECK(layer("lstm1").cell == LstmLayer{24, 20});
  CHECK(layer("lstm2").cell == LstmLayer{20, 40});
  CHECK(layer("lstm2.last").sources.columns == std::vector{0});  // where a reversed LSTM ends
  CHECK(network.classifier_inputs() == 40);
  REQUIRE(network.further_outputs.size() == 1);
  CHECK(network.layers[network.further_outputs[0] - 1].name == "side");
}

TEST_CASE("a layer may add its own input") {
  const Network network = outline_in("own.toml", R"(version = 1
rows = { features = 4 }
layers = [{ kind = "dense", channels = 4, add = "input" }])");
  REQUIRE(network.layers.size() == 2);
  CHECK(network.layers[1].input == 0);
  CHECK(network.layers[1].residual == 1);
}

TEST_CASE("a faulty list of layers is refused with its line and cause") {
  const auto [before, after, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"\"max_pool\"", "\"maxpool\"", "line 12: 'kind' takes one of"},
      {"factor = 2", "stride = 2", "line 13: unknown key 'stride'"},
      {"factor = 2", "factor = 3", "line 14: 'stem' has 12 x 10 pixels, and the input 18 x 15"},
      {"factor = 2", "factor = 2000000000", "at most 65535 pixels"},
      {"with = \"gate\"", "with = \"gaet\"",
       "line 10: no layer before it is named 'gaet'; the nearest is 'gate'"},
      {"with = \"gate\"", "with = \"dense1\"", "'dense1' is 1 x 1 x 8, but must be 12 x 10 x 16"},
      {"name = \"gate\"", "name = \"stem\"", "the name 'stem' is taken"},
      {"groups = 2", "groups = 5", "line 15: conv1: the groups must divide"},
      {"kernel = 2", "kernel = 11", "reaches over 11 pixels, and its padded input has 10"},
      {"kernel = 2", "kernel = [2]", "one number, or [height, width]"},
      {"channels = 8", "activation = \"none\"", "line 8: the key 'channels' is missing"},
      {"hd = {", "rows = {", "either [frame] or [rows]"},
      {"hd = { classes = 5 }", "lstm = { hidden = [4], window = 2 }", "makes a video pipeline"},
      {"hd = { classes = 5 }", "[hd]", "'layers' belongs above the file's first [table]"},
  }));
  const std::string text = replaced(kEveryKind, before, after);
  CHECK_THAT(refusal([&] { outline_in("mine.toml", text); }), Contains("mine.toml: ") && Contains(cause));
}

TEST_CASE("a table's rows have SCALE-Sim's sizes, and follow each other where they can") {
  const Network network = table_of(
      "a, 224, 224, 7, 7, 3, 8, 2,\n"
      "b_DP, 110, 110, 3, 3, 8, 2, 1,\n"
      "a, 56, 56, 1, 1, 4, 6, 2,\n"
      "fc1, 5, 13, 1, 13, 1, 20, 1,\n"
      "fc2, 5, 20, 1, 20, 1, 7, 1,\n");
  REQUIRE(network.layers.size() == 5 + 2);
  CHECK(network.takes_pictures);
  CHECK(network.layers[1].groups == 8);
  CHECK(network.layers[1].output.shape == Shape{108, 108, 16});
  CHECK(network.layers[2].kind == LayerKind::kConstant);
  CHECK(network.layers[3].name == "a.2");
  CHECK(network.further_outputs == std::vector{2, 4});
  CHECK(count_products(network) ==
        110 * 110 * 49 * 3 * 8 + 108 * 108 * 9 * 8 * 2 + 29 * 29 * 4 * 6 + 5 * 13 * 20 + 5 * 20 * 7);
  CHECK_THAT(notes_of(network), Contains("In 2 of the table's 5 layers"));
}

TEST_CASE("a GEMM may be batched, and longer than a tensor's side") {
  const Network network =
      outline_in("g.CSV", "Layer,K,M,N,Batch,Sparsity\na,16,3,5,4,2:4\nb,9,100000,2,,\nc,500000,2,3,1,1:1");
  CHECK(network.layers[0].groups == 4);
  CHECK(count_weights(network) == 4 * 16 * 5 + 9 * 2 + 500'000 * 3);
  CHECK(count_products(network) == 4 * 16 * 3 * 5 + 9 * 100'000 * 2 + 500'000 * 2 * 3);
  CHECK_THAT(notes_of(network), Contains("sparsity is not used"));
}

TEST_CASE("an untidy table gives the clean one's layers, and says what it left out") {
  const auto [text, note] = GENERATE(table<std::string, std::string>({
      {"\xEF\xBB\xBFMine\r\n\r\nlayer;ifmap_height;ifmap_width;R;S;channels;num "
       "filters;stride\r\na;9,0;8;3;2;4;5;1",
       "1 ('Mine')"},
      {"Layer\t IFMAP Width\t IFMAP Width\t Filter Height\t Filter Width\t Channels\t Num Filter\t Strides\t "
       "\na\t9\t8\t3\t2\t4\t5\t1\t",
       "SCALE-Sim's order"},
      {std::string(kHeader) + ",,,\nPart one, begins\n#b,9,8,3,2,4,5,1\n\ta,9,8,3,2,4,5,1,#dw",
       "3 ('Part one'), 4 ('#b')"},
      {std::string(kHeader) + "a,\" 9\",8E+00,3,2,4,5,1\nTotal,9,8,3,2,4,5,1", "3 ('Total')"},
      {std::string(kHeader) + "a,9,8,3,2,4,5,1,2:4,", "'2:4' in row 2"},
      {replaced(kHeader, "Strides,", "Strides,,Eh") + "a,9,8,3,2,4,5,1,,7", "columns are not used: Eh"},
  }));
  const Network network = outline_in("t.csv", text);
  CHECK((network.layers == table_of("a,9,8,3,2,4,5,1").layers));
  CHECK(network.frame.shape == Shape{9, 8, 4});
  CHECK_THAT(notes_of(network), Contains(note));
}

TEST_CASE("a faulty table is refused with its row and cause") {
  const auto [rows, cause] = GENERATE(table<std::string, std::string>({
      {"a,9,8,3,2,4,5,1\nb,9,8,3", "row 3: there is no Filter Width"},
      {"a,9,8,3,2,4,0,1", "row 2: Num Filter must be a positive whole number"},
      {"a,9,8,3,2,138.000,5,1", "not '138.000'"},
      {"a,9,8,3,2,99999999999,5,1", "below 2^31"},
      {"a,9,8,3,9,4,5,1", "row 2: its filter of 3 x 9 is larger than its input of 9 x 8"},
      {"a,9,8,3,2,4,2000000,1", "row 2: a: the number of channels is 2000000"},
      {"a,1,B,1,1,H,H,1\nb,1,B,1,1,D,H,1",
       "sizes as letters: B, D, H; give their values with --size B=N,D=N,H=N"},
      {"Only a title", "no row of sizes"},
  }));
  CHECK_THAT(refusal([&, &rows = rows] { table_of(rows); }), Contains("t.csv: ") && Contains(cause));
}

TEST_CASE("a table needs its header, and takes its letters from --size") {
  CHECK_THAT(refusal([] { outline_in("t.csv", "a,9,8,3,2,4,5,1\nb,9,8,3,2,4,5,1"); }), Contains("no header"));
  CHECK_THAT(refusal([] { outline_in("t.csv", replaced(kHeader, " Channels,", "") + "a,9,8,3,2,5,1,7"); }),
             Contains("name the column 'Channels'"));
  CHECK(count_products(table_of("a,1,B,1,1,H,H,1", {"B=3", "H=5"})) == 3 * 5 * 5);
  CHECK_THAT(refusal([] { table_of("a,1,1,1,1,H,H,1", {"B=3", "H=5"}); }), Contains("no such size, only H"));
}

TEST_CASE("SCALE-Sim's own tables are read whole") {
  const auto folder = outside_data("scalesim");
  if (!folder) return;
  const auto [name, rows] = GENERATE(table<std::string, int>({{"Googlenet", 58},
                                                              {"LSTM", 11},
                                                              {"NCF_recommendation", 8},
                                                              {"Resnet50", 54},
                                                              {"UNet_maestro", 23},
                                                              {"dlrm_fwd", 8},
                                                              {"gpt2", 6},
                                                              {"mobilnet_paper", 28}}));
  NetworkRequest request{.name_or_file = *folder / (name + ".csv"), .with_values = false};
  if (name == "LSTM") request.sizes = {"B=4", "D=100", "H=200"};
  CHECK(std::ranges::count(open_network(request).layers, LayerKind::kConvolution, &Layer::kind) == rows);
}

}  // namespace
}  // namespace hydrate::test
