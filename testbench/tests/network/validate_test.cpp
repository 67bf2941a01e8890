#include "model/network/validate.hpp"

#include <catch2/catch.hpp>

#include "model/network/resnet.hpp"
#include "testbench/tests/network/small_network.hpp"

namespace hydrate::test {
namespace {

TEST_CASE("each inconsistency is refused with its layer's name") {
  const Network sound = small_network();
  const auto check = [&](const std::string& message, void (*spoil)(Network&)) {
    Network network = sound;
    spoil(network);
    CHECK_THAT(refusal([&] { validate(network); }), Catch::StartsWith(message));
  };
  check("nothing was refused", [](Network&) {});
  check("the frame: the number of channels is 4", [](Network& n) { n.frame.shape.channels = 4; });
  check("the frame: a colour's gain", [](Network& n) { n.colours[1].gain = 4096; });
  check("the CNN: the number of layers is 0", [](Network& n) { n.layers.clear(); });
  check("conv1: two layers", [](Network& n) { n.layers[3].name = "conv1"; });
  check("conv1: the input tensor is 1", [](Network& n) { n.layers[0].input = 1; });
  check("conv1: the step", [](Network& n) { n.layers[0].output.step = 0; });
  check("conv1: the stride in width is 0", [](Network& n) { n.layers[0].window.stride_x = 0; });
  check("conv1: the padding in height is 7", [](Network& n) { n.layers[0].window.pad_top = 7; });
  check("conv1: the output's height is 19", [](Network& n) { n.layers[0].output.shape.height = 19; });
  check("conv1: the number of weights is 0", [](Network& n) { n.layers[0].weights.clear(); });
  check("conv1: the number of scales is 11", [](Network& n) { n.layers[0].scales.pop_back(); });
  check("conv1: weight 5 is 3", [](Network& n) { n.layers[0].weights[5] = 3; });
  check("conv1: weight 6 is -128", [](Network& n) { n.layers[0].weights[6] = -128; });
  check("conv1: a scale's shift is 32", [](Network& n) { n.layers[0].scales[2].shift = 32; });
  check("maxpool: the zero point", [](Network& n) { ++n.layers[1].output.zero_point; });
  check("maxpool: this kind of layer takes no residual", [](Network& n) { n.layers[1].residual = 0; });
  check("maxpool: the number of channels is 13", [](Network& n) { ++n.layers[1].output.shape.channels; });
  check("layer1.0.conv3: the residual tensor is 6", [](Network& n) { n.layers[5].residual = 6; });
  check("layer1.0.conv3: the residual must be another", [](Network& n) { n.layers[5].residual = 4; });
  check("layer1.0.conv3: the residual must have", [](Network& n) { n.layers[5].residual = 3; });
  check("layer1.0.conv3: the residual multiplier",
        [](Network& n) { n.layers[5].residual_multiplier = 1 << 20; });
  check("global_pool: the number of scales is 0", [](Network& n) { n.layers.back().scales.clear(); });
  check("the LSTM: the window is 0", [](Network& n) { n.window = 0; });
  check("the LSTM: the window is 4, but must be 1", [](Network& n) { n.lstm.clear(); });
  check("LSTM layer 1: the number of inputs is 25", [](Network& n) { ++n.lstm[1].inputs; });
  check("LSTM layer 0: weight 0 is 65", [](Network& n) { n.lstm[0].weights[0] = 65; });
  check("the classifier: the level vectors", [](Network& n) { n.classifier.levels.pop_back(); });
  check("the classifier: the exemplars", [](Network& n) { n.classifier.exemplars.clear(); });
  check("the classifier: the number of class names", [](Network& n) { ++n.classifier.classes; });
}

TEST_CASE("a CNN with values may have an outline for a head") {
  Network network = small_network();
  CHECK(has_values(network));
  add_head_outline(network, {10}, 2, 64, 3);
  CHECK_NOTHROW(validate(network));
  CHECK_FALSE(has_values(network));
}

}  // namespace
}  // namespace hydrate::test
