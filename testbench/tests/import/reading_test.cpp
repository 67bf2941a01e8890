#include <catch2/catch.hpp>
#include <cmath>

#include "model/import/resnet_reader.hpp"
#include "testbench/tests/import/tiny_resnet.hpp"
#include "testbench/tests/media/local_server.hpp"

namespace hydrate::test {
namespace {

using namespace std::string_literals;
using Catch::Contains;

std::string refusal_of(const StoredTensors& tensors) {
  return refusal([&] { TinyModel(tensors).read(); });
}

std::string transformers_name(std::string name) {
  const std::vector<std::pair<std::string, std::string>> renames{
      {"layer1.", "resnet.encoder.stages.0.layers."},
      {"layer2.", "resnet.encoder.stages.1.layers."},
      {".conv1", ".layer.0.convolution"},
      {".conv2", ".layer.1.convolution"},
      {".conv3", ".layer.2.convolution"},
      {".bn1", ".layer.0.normalization"},
      {".bn2", ".layer.1.normalization"},
      {".bn3", ".layer.2.normalization"},
      {"downsample.0", "shortcut.convolution"},
      {"downsample.1", "shortcut.normalization"},
      {"conv1", "resnet.embedder.embedder.convolution"},
      {"bn1", "resnet.embedder.embedder.normalization"},
      {"fc.", "classifier.1."}};
  for (const auto& [from, to] : renames) {
    if (const auto at = name.find(from); at != std::string::npos) name.replace(at, from.size(), to);
  }
  return name;
}

}  // namespace

TEST_CASE("half-precision tensors are read exactly") {
  const ScratchFolder folder;
  write_file(folder / "halves", safetensors_file(R"({"a":{"dtype":"F16","shape":[3],"data_offsets":[0,6]},
                                                     "b":{"dtype":"BF16","shape":[1],"data_offsets":[6,8]}})",
                                                 "\x00\xBE\x01\x00\xFF\x7B\x20\xC0"s));
  Safetensors file(folder / "halves");
  CHECK(file.take("a", {3}) == std::vector{-1.5F, 0x1p-24F, 65504.0F});
  CHECK(file.take("b", {1}) == std::vector{-2.5F});
}

TEST_CASE("a truncated or inconsistent safetensors file is refused") {
  const auto with = [](const char* type, const char* shape, const char* offsets, int bytes) {
    return safetensors_file(
        fmt::format(R"({{"a":{{"dtype":"{}","shape":{},"data_offsets":{}}}}})", type, shape, offsets),
        std::string(bytes, '\0'));
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {with("F32", "[2]", "[0,8]", 8), "accepted"},
      {"", "is not a safetensors file"},
      {"PK\x03\x04 a zip archive, as PyTorch writes", "is not a safetensors file"},
      {with("F32", "[2]", "[0,8]", 8).substr(0, 20), "is truncated within its header"},
      {with("F32", "[2]", "[0,8]", 7), "is truncated: tensor a"},
      {with("F32", "[2]", "[0,8]", 9), "1 bytes after its last tensor"},
      {with("F32", "[2]", "[4,12]", 12), "tensor a lies at bytes 4 to 12"},
      {with("F32", "[2]", "[0,4]", 4), "tensor a has 4 bytes"},
      {with("F32", "[4611686018427387906]", "[0,8]", 8), "tensor a has 8 bytes"},
      {with("F32", "\"two\"", "[0,8]", 8), "tensor a is damaged"},
      {with("F32", "[3e51]", "[0,8]", 8), "is no whole number"},
      {with("F32", "[2", "[0,8]", 8), "the header is damaged"},
      {with("I32", "[2]", "[0,8]", 8), "tensor a is of type I32"}};
  const ScratchFolder folder;
  for (const auto& [contents, cause] : cases) {
    write_file(folder / "file", contents);
    CHECK_THAT(refusal([&] { Safetensors(folder / "file").take("a", {2}); }), Contains(cause));
  }
}

TEST_CASE("the first layer equals a plain convolution and batch norm") {
  StoredTensors tensors = tiny_resnet();
  const FloatNetwork network = TinyModel(tensors).read();
  const auto frame = float_frame_of_sample(network, tiny_pictures(1, 1)[0]);
  const auto output = float_layer(network, 0, std::span(&frame, 1));
  const int channel = 5;
  const auto [y, x] = GENERATE(table<int, int>({{0, 0}, {4, 9}, {13, 13}}));
  double sum = 0;
  for (int i = 0; i < 3 * 49; ++i) {
    const int row = 2 * y - 3 + i / 7 % 7, column = 2 * x - 3 + i % 7;
    if (std::min(row, column) < 0 || std::max(row, column) >= kTinyFrame) continue;
    sum += tensors["conv1.weight"].values[channel * 3 * 49 + i] *
           frame[3 * (row * kTinyFrame + column) + i / 49];
  }
  const auto norm = [&](const char* part) { return tensors["bn1."s + part].values[channel]; };
  const double expected =
      (sum - norm("running_mean")) / std::sqrt(norm("running_var") + 1e-5) * norm("weight") + norm("bias");
  CHECK(output[(y * 14 + x) * 8 + channel] == Approx(expected).margin(1e-4));
}

TEST_CASE("the names of transformers give the same network as torchvision's") {
  const StoredTensors tensors = tiny_resnet(GENERATE(false, true));
  StoredTensors renamed;
  for (const auto& [name, tensor] : tensors) renamed[transformers_name(name)] = tensor;
  const FloatNetwork network = TinyModel(tensors).read();
  const Floats frame = float_frame_of_sample(network, tiny_pictures(1, 1)[0]);
  CHECK(float_tensors(TinyModel(renamed).read(), frame).back() == float_tensors(network, frame).back());
}

TEST_CASE("a network that is not a plain ResNet is refused by a tensor's name") {
  StoredTensors tensors = tiny_resnet();
  SECTION("squeeze and excitation") {
    tensors["layer1.0.se.fc1.weight"] = {{1}, {0}};
    CHECK_THAT(refusal_of(tensors), Contains("tensor layer1.0.se.fc1.weight is not part of a plain ResNet"));
  }
  SECTION("a deep stem") {
    tensors["conv1.0.weight"] = tensors.extract("conv1.weight").mapped();
    CHECK_THAT(refusal_of(tensors), Contains("no tensor conv1.weight, but has conv1.0.weight"));
  }
  SECTION("grouped convolutions") {
    tensors["layer1.0.conv2.weight"] = {{8, 2, 3, 3}, std::vector<float>(144)};
    CHECK_THAT(refusal_of(tensors), Contains("layer1.0.conv2.weight has shape [8, 2, 3, 3]"));
  }
  SECTION("a missing tensor") {
    tensors.erase("layer2.1.bn3.running_var");
    CHECK_THAT(refusal_of(tensors), Contains("tensor layer2.1.bn3.running_var is missing"));
  }
  SECTION("impossible values") {
    tensors["layer1.1.bn2.running_var"].values[2] = -1;
    CHECK_THAT(refusal_of(tensors), Contains("value 2 of tensor layer1.1.bn2.running_var is negative"));
    tensors["conv1.weight"].values[7] = NAN;
    CHECK_THAT(refusal_of(tensors), Contains("value 7 of tensor conv1.weight is not finite"));
  }
}

TEST_CASE("the configuration gives the input's format, and tells other variants apart") {
  const TinyModel model;
  CHECK(model.read().input.is_assumed);
  const auto configured = [&](const char* config) {
    write_file(model / "config.json", config);
    return refusal([&] { model.read(); });
  };
  CHECK_THAT(configured(R"({"architecture":"resnetblur50"})"),
             Contains("resnetblur50 is not a plain ResNet"));
  CHECK_THAT(configured(R"({"downsample_in_bottleneck":true})"),
             Contains("downsample_in_bottleneck is true"));
  CHECK_THAT(configured(R"({"mean":[0,0,0],"std":[1,0,1]})"), Contains("a std of 0"));
  CHECK_THAT(configured(R"({"input_size":[1,28,28]})"), Contains("input_size is [1,28,28]"));
  CHECK_THAT(configured("<html>"), Contains("config.json: is not a model's configuration"));

  CHECK(configured(R"({"pretrained_cfg":{"mean":[0.5,0.4,0.3],"std":[0.1,0.2,0.3]}})") == "accepted");
  CHECK(model.read().input.mean == std::array{0.5, 0.4, 0.3});
  write_file(model / "preprocessor_config.json", R"({"image_mean":[0,0,0],"image_std":[0.5,0.6,0.7]})");
  CHECK(model.read().input.spread == std::array{0.5, 0.6, 0.7});
}

TEST_CASE("a model is downloaded once, and a failed download leaves nothing behind") {
  const ScratchFolder cache;
  const auto path = [](const char* model, const char* file = "model.safetensors") {
    return fmt::format("/us/{}/resolve/main/{}", model, file);
  };
  const std::string whole = LocalServer::reply(200, "the weights");
  const LocalServer hub({{path("good"), LocalServer::reply(302, "", "Location: /store\r\n")},
                         {"/store", whole},
                         {path("good", "config.json"), LocalServer::reply(200, "{}")},
                         {path("private"), LocalServer::reply(401)},
                         {path("busy"), LocalServer::reply(503)},
                         {path("cut"), whole.substr(0, whole.size() - 3)}});
  setenv("HYDRATE_CACHE", cache.path().c_str(), 1);
  setenv("HF_ENDPOINT", (hub.address() + "/").c_str(), 1);
  const auto finding = [](const char* source) { return [source] { find_checkpoint(source, no_progress); }; };

  CHECK_THAT(refusal(finding("us/absent")), Contains("us/absent: is neither a file nor a model"));
  CHECK_THAT(refusal(finding("us/private")), Contains("nor a public model"));
  CHECK_THAT(refusal<ToolError>(finding("us/busy")), Contains("HTTP 503"));
  CHECK_THAT(refusal<ToolError>(finding("us/cut")), Contains("the download failed"));
  CHECK(std::filesystem::is_empty(cache.path()));

  const Checkpoint checkpoint = find_checkpoint("us/good", no_progress);
  CHECK(read_file(checkpoint.weights) == "the weights");
  CHECK((checkpoint.config && !checkpoint.preprocessor));
  const int requests = hub.requests();
  CHECK(find_checkpoint("us/good", no_progress).weights == checkpoint.weights);
  for (const char* source :
       {"", "resnet50", "../absent", "us/..", "models/absent.safetensors", "a/b/c", "us/a?b"}) {
    CHECK_THAT(refusal(finding(source)), Contains("nor a Hugging Face name"));
  }
  CHECK(hub.requests() == requests);
}

}  // namespace hydrate::test
