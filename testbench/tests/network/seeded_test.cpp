#include "model/network/seeded.hpp"

#include <xxhash.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <set>

#include "model/base/files.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/media/clips.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/network_file.hpp"
#include "model/network/reference.hpp"
#include "model/network/validate.hpp"
#include "testbench/tests/network/small_network.hpp"

namespace hydrate::test {
namespace {

using Catch::Contains;

template <typename Holds>
double share(const Bytes& values, const Holds& holds) {
  return static_cast<double>(std::count_if(values.begin(), values.end(), holds)) / values.size();
}

void check_lively(const Bytes& values, int zero_point, double least_active = 0.2) {
  CHECK(share(values, [&](int value) { return std::abs(value - zero_point) > 8; }) > least_active);
  CHECK(share(values, [&](int value) { return value == 255 || (value == 0 && zero_point > 0); }) < 0.05);
}

ByteView vector_of(const Classifier& classifier, const Bytes& vectors, int index) {
  return ByteView(vectors).subspan(index * classifier.dimensions / 8, classifier.dimensions / 8);
}

TEST_CASE("a seeded network is alive and unsaturated, and several classes win") {
  // One clip is the one that it was scaled on; the other is a camera's.
  const Network network = open_network({GENERATE("small", "paper")});
  const bool camera = GENERATE(false, true);
  CAPTURE(network.name, camera);
  const Shape& size = network.frame.shape;
  const auto clip = generated_clip(camera ? 320 : size.width, camera ? 240 : size.height);
  Reference reference(network);
  std::vector<Bytes> tensors;
  std::vector<Bytes> window;
  WindowValues values;
  std::set<std::uint32_t> winners;
  for (int frame = 0; frame < 12; ++frame) {
    tensors = reference.tensors(clip->next().value());
    if (frame == 0) window.assign(network.window, tensors.back());
    window.erase(window.begin());
    window.push_back(tensors.back());
    values = reference.window(window);
    winners.insert(values.ranking.best);
  }
  CHECK(winners.size() >= 3);
  CHECK(std::set(window.begin(), window.end()).size() == window.size());
  for (TensorId id = 1; id < std::ssize(tensors); ++id) {
    INFO(network.layers[id - 1].name);
    check_lively(tensors[id], network.tensor(id).zero_point);
  }
  for (const auto& layer : values.hidden) check_lively(layer.back(), kHiddenZeroPoint);
}

TEST_CASE("every kind of layer is seeded alive, and survives a network file") {
  const ScratchFolder folder;
  write_file(folder / "every.toml", kEveryKind);
  write_file(folder / "table.csv", "Layer,M,N,K\na,9,16,12\nb,9,10,16\nc,1,40,30\n");
  const std::string name = GENERATE("every.toml", "table.csv", "lstm", "hd", "mobilenetv2");
  const bool pruned = GENERATE(false, true);
  const Network network = open_network(
      {name.find('.') == std::string::npos ? name : (folder / name).string(), 256, true, pruned});
  save_network(network, folder / "saved.hyd");
  CHECK((load_network(folder / "saved.hyd") == network));

  const Shape& size = network.frame.shape;
  std::vector<Bytes> tensors{
      network.takes_pictures ? frame_of(network, generated_clip(size.width, size.height, 7)->next().value())
                             : seeded_input(network, 1000)};
  for (const Layer& layer : network.layers) {
    CAPTURE(name, pruned, layer.name);
    std::optional<Convolution> kernel;
    tensors.push_back(evaluate(network, layer, tensors, kernel));
    Bytes values = tensors.back();
    if (layer.kind == LayerKind::kLstm) values.resize(layer.cell.hidden);
    if (!layer.keeps_range()) check_lively(values, layer.output.zero_point, 0.1);

    bool is_pruned = !layer.weights.empty();
    for (auto rest = std::span(layer.weights); rest.size() >= 4; rest = rest.subspan(4))
      is_pruned = is_pruned && std::ranges::count(rest.first(4), 0) >= 2;
    const int channels = network.geometry(layer).input.channels / layer.groups;
    CHECK(is_pruned == (pruned && layer.kind == LayerKind::kConvolution && channels % 4 == 0));
  }
}

TEST_CASE("seeded values depend on the seed alone") {
  Network network = small_network();
  const Network first = network;
  seed_network(network, 2);
  CHECK((network.layers[0].weights != first.layers[0].weights));
  CHECK((network.classifier.positions != first.classifier.positions));
  seed_network(network, 1);
  CHECK((network == first));

  // The same on every host. A change to the seeding, the generated clip or the file's format changes it.
  const ScratchFolder folder;
  save_network(network, folder / "small.hyd");
  const std::string file = read_file(folder / "small.hyd");
  CHECK(XXH3_64bits(file.data(), file.size()) == 0x6ceaa31f091d7e9bU);
}

TEST_CASE("the seeded LSTM remembers earlier frames") {
  const Network network = small_network();
  Reference reference(network);
  const Bytes a = features_of(network, generated_clip(32, 32, 5)->next().value());
  const Bytes b = features_of(network, generated_clip(32, 32, 6)->next().value());
  CHECK(reference.window(std::vector{a, b}).encoded.back() !=
        reference.window(std::vector{b, b}).encoded.back());
}

TEST_CASE("seeded levels grow apart evenly until they are orthogonal") {
  const Classifier classifier = small_network().classifier;
  const auto distance = [&](int a, int b) {
    return hamming_distance(vector_of(classifier, classifier.levels, a),
                            vector_of(classifier, classifier.levels, b));
  };
  for (int level = 1; level < kHdLevels; ++level)
    CHECK(distance(level - 1, level) == Approx(2.5).margin(0.5));
  CHECK(distance(0, 255) == classifier.dimensions / 2);
}

TEST_CASE("one sample is enough to seed a head with distinct classes") {
  Network network = small_network();
  seed_head(network, std::vector<Bytes>(1, Bytes(network.features(), 7)));
  CHECK_NOTHROW(validate(network));
  const Classifier& classifier = network.classifier;
  std::set<Bytes> exemplars;
  for (int index = 0; index < classifier.classes; ++index) {
    const ByteView exemplar = vector_of(classifier, classifier.exemplars, index);
    exemplars.emplace(exemplar.begin(), exemplar.end());
  }
  CHECK(exemplars.size() == 6);
  CHECK(classifier.class_names == std::vector<std::string>(6));
  CHECK_THAT(refusal([&] { seed_head(network, {}); }), Contains("without a sample"));
}

}  // namespace
}  // namespace hydrate::test
