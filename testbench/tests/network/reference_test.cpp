#include "model/network/reference.hpp"

#include <catch2/catch.hpp>
#include <numeric>

#include "model/kernels/hypervector.hpp"
#include "model/media/clips.hpp"
#include "testbench/tests/kernels/plain.hpp"
#include "testbench/tests/network/small_network.hpp"

namespace hydrate::test {
namespace {

TEST_CASE("the centre of a picture leans to the top left") {
  const Network network = small_network();
  const Region region = centre_region(network, 37, 33);
  CHECK(region.left == 2);
  CHECK(region.top == 0);
  CHECK(region.width == 32);
  CHECK_THAT(refusal([&] { centre_region(network, 31, 40); }), Catch::Contains("31x40"));
}

TEST_CASE("the reference's convolutions equal plain loops over the graph") {
  const Network network = small_network();
  const Picture picture = generated_clip(41, 36)->next().value();
  const std::vector<Bytes> tensors = Reference(network).tensors(picture);
  REQUIRE(tensors.size() == network.layers.size() + 1);
  CHECK(tensors[0][1] == normalise(picture.rgb[3 * (2 * 41 + 4) + 1], network.colours[1]));
  for (std::size_t index = 0; index < network.layers.size(); ++index) {
    const Layer& layer = network.layers[index];
    if (layer.kind != LayerKind::kConvolution) continue;
    const auto sums = plain_sums(network.geometry(layer), layer.weights, tensors[layer.input]);
    Bytes expected;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      expected.push_back(requantise(sums[i], layer.scales[i % layer.scales.size()],
                                    network.output_stage(layer),
                                    layer.residual ? tensors[*layer.residual][i] : 0));
    }
    INFO(layer.name);
    CHECK_THAT(difference(tensors[index + 1], expected), Catch::Equals(""));
  }
  CHECK(features_of(network, picture) == tensors.back());
}

std::vector<Bytes> plain_lstm(const LstmLayer& layer, const std::vector<Bytes>& inputs) {
  std::vector<Bytes> outputs;
  Bytes hidden(layer.hidden, kHiddenZeroPoint);
  std::vector<std::int16_t> cells(layer.hidden);
  for (Bytes operand : inputs) {
    operand.insert(operand.end(), hidden.begin(), hidden.end());
    Bytes gates;
    for (std::size_t row = 0; row < layer.scales.size(); ++row) {
      const int sum =
          std::inner_product(operand.begin(), operand.end(), &layer.weights[row * operand.size()], 0);
      gates.push_back(requantise(sum, layer.scales[row], kGateStage));
    }
    for (int j = 0; j < layer.hidden; ++j) hidden[j] = lstm_cell(&gates[4 * j], cells[j], sigmoid_table());
    outputs.push_back(hidden);
  }
  return outputs;
}

TEST_CASE("the reference's window equals plain loops, and sees new exemplars") {
  Network network = small_network();
  Reference reference(network);
  const auto clip = generated_clip(32, 32);
  std::vector<Bytes> features(network.window);
  for (Bytes& frame : features) frame = reference.tensors(clip->next().value()).back();

  const WindowValues values = reference.window(features);
  REQUIRE(values.hidden.size() == 2);
  CHECK(values.hidden[0] == plain_lstm(network.lstm[0], features));
  CHECK(values.hidden[1] == plain_lstm(network.lstm[1], values.hidden[0]));

  Classifier& classifier = network.classifier;
  Bundle bundle(classifier.dimensions);
  for (int step = 0; step < network.window; ++step) {
    Bytes encoded(classifier.dimensions / 8);
    encode_features(values.hidden[1][step], classifier.positions, classifier.levels, encoded);
    CHECK(values.encoded.at(step) == encoded);
    bundle.add(encoded);
  }
  const Bytes learnt = bundle.result();
  std::uint32_t distance = 0;
  for (const Bytes& encoded : values.encoded) distance += hamming_distance(encoded, learnt);
  classifier.exemplars.insert(classifier.exemplars.end(), learnt.begin(), learnt.end());
  ++classifier.classes;
  CHECK(reference.window(features).ranking ==
        Ranking{6, distance, values.ranking.best, values.ranking.best_distance});
}

}  // namespace
}  // namespace hydrate::test
