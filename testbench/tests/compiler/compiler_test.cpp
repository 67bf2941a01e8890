#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/catalogue/catalogue.hpp"
#include "model/compiler/kernel_rows.hpp"
#include "model/compiler/parameter_layout.hpp"
#include "model/compiler/placement.hpp"
#include "model/compiler/program.hpp"
#include "model/interface/generated_files.hpp"

namespace hydrate {
namespace {

Network outline(const std::string& name) { return open_network({name, 256, false}); }

TEST_CASE("the RTL package and the manual follow from the interface's lists") {
  for (const GeneratedFile& file : generated_files()) {
    INFO(file.path << " is out of date: run build/bin/hydrate-interface");
    CHECK(read_file(data_folder() / file.path) == file.contents);
  }
}

TEST_CASE("a descriptor's parts keep their extremes apart and refuse what does not fit") {
  Descriptor descriptor;
  descriptor.set(Header{.tag = 65535, .store_bytes = (1 << 26) - 1})
      .set(Tiles{.address = 0xFFFFFFFF})
      .set(NnpeTask{.first_row = -(1 << 17), .pool_bias = -2147483648, .pool_shift = 31});
  CHECK(descriptor.get<Header>().store_bytes == (1 << 26) - 1);
  CHECK(descriptor.get<Tiles>().address == 0xFFFFFFFF);
  CHECK(descriptor.get<Tiles>().count == 0);
  CHECK(descriptor.get<NnpeTask>().first_row == -(1 << 17));
  CHECK(descriptor.get<NnpeTask>().pool_bias == -2147483648);
  CHECK_THROWS_WITH(descriptor.set(Header{.tag = 65536}), Catch::Contains("tag = 65536"));
  CHECK_THROWS_AS(descriptor.set(NnpeTask{.first_row = 1 << 17}), InputError);
}

TEST_CASE("a matrix comes back from its tiles") {
  Design design = open_design("small");
  design.lane.type = GENERATE(LaneType::kShift, LaneType::kInt8, LaneType::kFp32, LaneType::kOffset);
  std::mt19937 random(7);
  for (int trial = 0; trial < 50; ++trial) {
    const int units = 1 + static_cast<int>(random() % 7);
    const int outputs = 1 + static_cast<int>(random() % 40);
    const int lanes = 8 << random() % 4;
    const int length = 1 + static_cast<int>(random() % 70);
    const int gap = static_cast<int>(random() % 9);
    const std::vector<WeightRun> runs{{length + gap, length}, {0, length}};
    const ParameterLayout layout(design, units, lanes, outputs, ceil_div(2 * length + gap, lanes), runs);
    ScaledWeights matrix{std::vector<std::int8_t>(outputs * runs.size() * length),
                         std::vector<ChannelScale>(outputs)};
    for (auto& weight : matrix.weights) weight = decode_weight(random() % 16);
    for (auto& scale : matrix.scales) {
      scale = {static_cast<std::int32_t>(random()), static_cast<std::int16_t>(random()),
               static_cast<std::uint8_t>(random() % 32)};
    }
    const Tiles tiles = layout.tiles(0, 1 + static_cast<int>(random() % 5));
    const ScaledWeights back = layout.unpack(tiles, layout.pack(tiles, matrix.weights, matrix.scales));
    if (design.lane.type == LaneType::kFp32) {
      REQUIRE(back.float_weights == std::vector<float>(matrix.weights.begin(), matrix.weights.end()));
    } else {
      REQUIRE(back.weights == matrix.weights);
    }
    REQUIRE(back.scales == matrix.scales);
  }
}

TEST_CASE("kernel rows are packed only where they cannot meet in a bank") {
  const Design design = open_design("zu19eg", {"nnpe.lanes=128", "nnpe.packed_rows=8"});
  const auto stem = [&](int width, int channels) {
    return KernelRows(design, {{224, width, channels}, {112, width / 2, 64}, {7, 7, 2, 2, 3, 3}});
  };
  CHECK(stem(224, 3).packed() == 4);  // 32 bytes apart in a ring of 128
  CHECK(stem(224, 3).steps() == 2);
  CHECK(stem(256, 3).packed() == 1);  // all at one place
  CHECK(stem(52, 3).packed() == 4);   // 28 apart: 21 bytes, and 7 between them
  CHECK(stem(9, 3).packed() == 1);    // 27 apart
  CHECK(stem(23, 8).packed() == 2);   // 56 apart, and whole banks need no gap
}

TEST_CASE("the layers with the fewest pixels keep their weights on chip first") {
  const Network network = outline("paper");
  const auto streamed = [&](const std::string& rows) {
    const Program program = compile(network, open_design("zu19eg", {"nnpe.resident_rows=" + rows}), false);
    std::set<std::string> stages;
    for (const Descriptor& layer : program.cnn) {
      if (layer.get<Tiles>().count > 0)
        stages.insert(program.tasks[layer.get<Header>().tag].name.substr(0, 8));
    }
    return stages;
  };
  CHECK(streamed("0").contains("layer4.2"));
  const std::set<std::string> some = streamed("7400");
  CHECK_FALSE(some.contains("layer4.2"));
  CHECK(some.contains("layer3.5"));
  CHECK(streamed("20000").empty());
}

TEST_CASE("all of ResNet-50's activations stay in three buffers of 784 KiB") {
  const Network network = outline("paper");
  CHECK(std::ranges::count(place_tensors(network, open_design("zu19eg")).on_chip, false) ==
        2);  // frame and features
  CHECK(std::ranges::count(place_tensors(network, open_design("zu19eg", {"nnpe.buffer_kib=783"})).on_chip,
                           false) == 2 + 5);
}

TEST_CASE("of two tensors that want one buffer the smaller goes to DRAM") {
  const bool first_is_larger = GENERATE(false, true);
  Network network = outline("small");
  network.layers.clear();
  // Tensors 1 and 2 both outlive layer 2, which has one buffer to spare.
  for (const TensorId input : {0, 0, 0, 1, 2})
    network.layers.push_back({.input = input, .output = {{4, 4, 8}}});
  network.layers[first_is_larger ? 0 : 1].output.shape.channels = 64;
  const std::vector<bool> on_chip = place_tensors(network, open_design("small")).on_chip;
  CHECK(on_chip[1] == first_is_larger);
  CHECK(on_chip[2] == !first_is_larger);
}

TEST_CASE("a layer's descriptors compute each of its outputs once, however small the buffers") {
  const Network network = outline(GENERATE("resnet18", "mobilenetv2"));
  const std::string setting = GENERATE("nnpe.buffer_kib=784", "nnpe.buffer_kib=40", "nnpe.parameter_rows=2");
  const Program program = compile(network, open_design("zu19eg", {setting}), false);
  std::vector<Bytes> times;
  times.reserve(network.layers.size());
  for (const Layer& layer : network.layers) times.emplace_back(layer.output.shape.elements());
  for (const TaskInfo& task : program.tasks) {
    task.part.for_each_run([&](std::int64_t element, std::int64_t /*packed*/, std::int64_t length) {
      for (std::uint8_t& count : ByteSpan(times[task.layer]).subspan(element, length)) ++count;
    });
  }
  for (const Bytes& counts : times) CHECK(std::ranges::count(counts, 1) == std::ssize(counts));
}

TEST_CASE("only a maximum's window must fit a buffer") {
  Network network = outline("resnet18");
  network.layers.resize(2);
  network.layers[1].window = {.height = 112, .width = 112};
  network.layers[1].output.shape = {1, 1, 64};
  const Design design = open_design("zu19eg", {"nnpe.buffer_kib=100"});
  CHECK_THROWS_WITH(compile(network, design, false), Catch::Contains("nnpe.buffer_kib of at least 784"));
  network.layers[1].kind = LayerKind::kAveragePool;
  CHECK_NOTHROW(compile(network, design, false));
}

TEST_CASE("sparse lanes refuse weights that are not pruned") {
  CHECK_THROWS_WITH(compile(open_network({"small", 256}), open_design("small", {"nnpe.sparse=true"}), true),
                    Catch::Contains("--prune"));
}

TEST_CASE("a design that is too small names the key to raise and by how much") {
  const auto [setting, phrase] = GENERATE(table<std::string, std::string>({
      {"camera.height=200", "camera.height of at least 224"},
      {"pre.buffer_pixels=50175", "pre.buffer_pixels of at least 50176"},
      {"lstm.max_inputs=1024", "lstm.max_inputs of at least 2048"},
      {"lstm.max_hidden=512", "lstm.max_hidden of at least 1024"},
      {"lstm.parameter_rows=47", "lstm1 needs lstm.parameter_rows of at least 48"},
      {"lstm.resident_rows=[98303,98304]", "lstm0 needs lstm.resident_rows of at least 98304"},
      {"lstm.lanes=[128]", "has 2 LSTM layers"},
      {"hd.max_classes=100", "hd.max_classes of at least 101"},
      {"hd.max_features=511", "hd.max_features of at least 512"},
      {"hd.dimensions=128", "hd.dimensions of at least 256"},
  }));
  CHECK_THROWS_WITH(compile(outline("paper"), open_design("zu19eg", {setting}), false),
                    Catch::Contains(phrase));
}

}  // namespace
}  // namespace hydrate
