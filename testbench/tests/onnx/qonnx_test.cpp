// QONNX's quantisers. testbench/peers/qonnx_classes.py compares whole networks with the qonnx package.
#include <set>

#include "model/import/without_data.hpp"
#include "model/network/reference.hpp"
#include "testbench/tests/onnx/text_models.hpp"
#include "testbench/tests/support.hpp"

namespace hydrate {
namespace {

// The parser knows no domains.
OnnxModel read_qonnx(const std::string& graph) {
  onnx::ModelProto model = parsed(graph);
  for (auto& node : *model.mutable_graph()->mutable_node()) {
    if (node.op_type().ends_with("Quant")) node.set_domain("qonnx.custom_op.general");
  }
  return read(model);
}

TEST_CASE("QONNX's quantisers clip and round as their attributes say") {
  const auto [node, expected] = GENERATE(table<const char*, Floats>({
      {"Quant<signed = 1, narrow = 0>(x, half, zero, three)", {-2, -1, 0, 0, 1, 1.5}},
      {"Quant<signed = 1, narrow = 1, rounding_mode = \"HALF_UP\">(x, half, zero, three)",
       {-1.5, -1, 0, 0.5, 1, 1.5}},
      {"IntQuant<signed = 0, narrow = 1, rounding_mode = \"FLOOR\">(x, half, one, three)",
       {-0.5, -0.5, 0, 0, 0.5, 2.5}},
      {"Quant<signed = 1, narrow = 0>(x, half, zero, one)", {-0.5, -0.5, 0.5, 0.5, 0.5, 0.5}},
      {"BipolarQuant(x, three)", {-3, -3, 3, 3, 3, 3}},
  }));
  const OnnxModel model =
      read_qonnx(fmt::format("(float[1,6] x) => (float y) <float half = {{0.5}}, float zero = {{0}}, float "
                             "one = {{1}}, float three = {{3}}> {{ y = {} }}",
                             node));
  CHECK_THAT(run(model, {-9, -0.75, 0, 0.25, 0.8, 9}), near(expected));
}

TEST_CASE("a network of one or two bits keeps every level of its file") {
  const char* activation =
      GENERATE("BipolarQuant({}, one)", "Quant<signed = 1, narrow = 1>({}, one, zero, two)",
               "Quant<signed = 0, narrow = 0>({}, half, zero, two)");
  const auto quantised = [&](const char* value) { return fmt::format(fmt::runtime(activation), value); };
  const OnnxModel model = read_qonnx(fmt::format(R"((float[1,1,8,8] x) => (float y)
      <float[8,1,3,3] w1, float[8] w2, float[8] w3, float[8] w4, float[8] v = {{1,2,3,4,5,6,7,8}}, float[128,40] w5,
       float[40] w6, float[40] w7, float zero = {{0}}, float half = {{0.5}}, float one = {{1}}, float two = {{2}}> {{
    doubled = Mul(x, two)  centred = Sub(doubled, one)  a = {}
    filters = BipolarQuant(w1, half)  c = Conv<pads = [1,1,1,1]>(a, filters)
    n = BatchNormalization(c, w2, w3, w4, v)  b = {}
    p = MaxPool<kernel_shape = [2,2], strides = [2,2]>(b)  f = Flatten(p)
    matrix = Quant<signed = 1, narrow = 1>(w5, one, zero, two)  m = MatMul(f, matrix)
    scaled = Mul(m, w6)  shifted = Add(scaled, w7)  y = {} }})",
                                                 quantised("centred"), quantised("n"), quantised("shifted")));
  const Network network = quantise_without_data(model.network, false, no_progress);
  FloatNetwork exact = model.network;
  exact.input = {.mean = {}, .spread = {1, 1, 1}};
  Reference reference(network);
  std::mt19937 random(1);
  std::set<Floats> outputs;
  for (int trial = 0; trial < 300; ++trial) {
    Bytes grey(64);
    std::ranges::generate(grey, [&] { return random(); });
    const Picture picture = picture_of(ByteView(grey), 8, 8);
    const Floats found = real_values(network.layers.back().output, reference.tensors(picture).back());
    REQUIRE(found == float_tensors(exact, float_frame(exact, picture)).back());
    outputs.insert(found);
  }
  CHECK(outputs.size() > 100);
}

}  // namespace
}  // namespace hydrate
