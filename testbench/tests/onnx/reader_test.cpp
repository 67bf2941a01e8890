// The reader on small models. testbench/onnx compares larger ones with ONNX Runtime.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <numeric>
#include <random>

#include "model/base/error.hpp"
#include "model/onnx/onnx_reader.hpp"
#include "testbench/tests/onnx/text_models.hpp"
#include "testbench/tests/support.hpp"

namespace hydrate {
namespace {

using Catch::Contains;
using Sizes = std::vector<std::int64_t>;

Floats counting(int count) {
  Floats numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

std::string kinds_of(const OnnxModel& model) {
  constexpr std::array kNames{"conv", "average", "multiply", "max", "gather", "concat", "lstm", "constant"};
  std::vector<std::string> words;
  for (const Layer& layer : model.network.outline.layers) {
    words.push_back(fmt::format("{}{}{}{}", kNames.at(static_cast<int>(layer.kind)),
                                layer.residual ? "+residual" : "", layer.relu ? "+relu" : "",
                                layer.table ? "+table" : ""));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string notes_of(const OnnxModel& model) {
  return fmt::format("{}", fmt::join(model.network.outline.notes, " "));
}

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

TEST_CASE("a convolution takes in its Pad, batch norm and ReLU") {
  const OnnxModel model = read(R"((float[N,4,5,6] x) => (float y)
      <float[6,2,3,2] w1, float[6] w2, float[6] w3, float[6] w4, float[6] w5, float[6] v = {1,2,3,4,5,6},
       int64[8] pads = {0,0,1,0,0,0,0,1}> {
    p = Pad(x, pads)
    c = Conv<group = 2, strides = [2,1], dilations = [1,2], pads = [0,1,1,0]>(p, w1, w2)
    n = BatchNormalization<epsilon = 0.5>(c, w3, w4, w5, v)
    y = Relu(n) })");
  CHECK(kinds_of(model) == "conv+relu");
  CHECK(model.outputs[0].shape == Sizes{1, 6, 3, 6});

  const Floats x = noise(120), w = noise(72, 1), bias = noise(6, 2), scale = noise(6, 3), shift = noise(6, 4),
               mean = noise(6, 5);
  Floats expected;
  for (int index = 0; index < 6 * 3 * 6; ++index) {
    const int out = index / 18;
    float sum = bias[out];
    for (int tap = 0; tap < 12; ++tap) {
      const int row = index / 6 % 3 * 2 + tap / 2 % 3 - 1, column = index % 6 + tap % 2 * 2 - 1;
      if (row >= 0 && row < 5 && column >= 0 && column < 6)
        sum += w[out * 12 + tap] * x[(out / 3 * 2 + tap / 6) * 30 + row * 6 + column];
    }
    expected.push_back(std::max(0.0F, (sum - mean[out]) / std::sqrt(out + 1.5F) * scale[out] + shift[out]));
  }
  CHECK_THAT(run(model), near(expected));
}

TEST_CASE("each operator gives ONNX's result on 1, 2, 3...") {
  struct Case {
    std::string size, constants, nodes;
    Floats expected;
    int opset = 17;
  };
  const std::vector<Case> cases{
      {"1,1,4", "float[1,1,2] k = {1,10}", R"(y = Conv<auto_pad = "SAME_UPPER">(x, k))", {21, 32, 43, 4}},
      {"1,1,4", "float[1,1,2] k = {1,10}", R"(y = Conv<auto_pad = "SAME_LOWER">(x, k))", {10, 21, 32, 43}},
      {"1,1,2", "float[1,1,1] k = {2}", "y = Conv<pads = [1,1]>(x, k)", {0, 2, 4, 0}},
      {"1,1,5", "", "y = MaxPool<kernel_shape = [2], strides = [2], ceil_mode = 1>(x)", {2, 4, 5}},
      {"1,1,3", "", "y = AveragePool<kernel_shape = [2], pads = [1,1]>(x)", {1, 1.5, 2.5, 3}},
      {"1,1,4",
       "",
       "y = AveragePool<kernel_shape = [3], strides = [2], pads = [1,1], ceil_mode = 1, count_include_pad = "
       "1>(x)",
       {1, 3, 2}},
      {"1,1,2",
       "int64[6] p = {0,0,1,0,0,0}",
       "n = Neg(x) z = Pad(n, p) y = MaxPool<kernel_shape = [2]>(z)",
       {0, -1}},
      {"1,2,2,2", "", "y = GlobalAveragePool(x)", {2.5, 6.5}},
      {"1,2,2,2", "", "y = ReduceMean<axes = [1,3], keepdims = 0>(x)", {3.5, 5.5}},
      {"1,2,2,2", "int64[1] a = {1}", "y = ReduceMax(x, a)", {5, 6, 7, 8}, 23},
      {"1,2,3", "", "y = Transpose<perm = [0,2,1]>(x)", {1, 4, 2, 5, 3, 6}},
      {"1,2,3",
       "int64[2] s = {2,3}",
       "a = Transpose(x) b = Reshape(a, s) y = Transpose(b)",
       {1, 5, 4, 3, 2, 6}},
      {"1,5",
       "int64[1] a = {-1}, int64[1] b = {-99}, int64[1] s = {-2}",
       "y = Slice(x, a, b, a, s)",
       {5, 3, 1}},
      {"1,5", "", "y = Slice<starts = [1], ends = [3], axes = [1]>(x)", {2, 3}, 9},
      {"1,4", "", "a, b = Split<axis = 1>(x) y = Sub(a, b)", {-2, -2}},
      {"1,3", "int64[2] i = {-1,0}", "y = Gather<axis = 1>(x, i)", {3, 1}},
      {"1,3", "", R"(y = Pad<mode = "reflect", pads = [0,2,0,1]>(x))", {3, 2, 1, 2, 3, 2}, 9},
      {"1,1,1,2", "float[4] s = {1,1,2,2}", "y = Upsample(x, s)", {1, 1, 2, 2, 1, 1, 2, 2}, 9},
      {"1,1,3", "int64[3] s = {1,1,5}", "y = Resize(x, none, none, s)", {1, 1, 2, 3, 3}},
      {"1,4,1,2", "", "y = DepthToSpace<blocksize = 2>(x)", {1, 3, 2, 4, 5, 7, 6, 8}},
      {"1,2", "float[1,1] k = {9}", "n = Neg(x) y = Concat<axis = -1>(n, k, x)", {-1, -2, 9, 1, 2}},
      {"1,2,1,2", "", "m = GlobalMaxPool(x) y = Mul(m, x)", {2, 4, 12, 16}},
      {"1,2,1,2", "float[2] k = {10,20}", "y = Add<broadcast = 1, axis = 1>(x, k)", {11, 12, 23, 24}, 6},
      {"1,2,2", "float[2,2] k = {1,2,4,8}", "y = Div(x, k)", {1, 1, 0.75, 0.5}},
      {"1,2", "float[2] k = {0.5,2}", "n = Neg(x) y = PRelu(n, k)", {-0.5, -4}},
      {"1,3", "", "y = Clip<min = 1.5, max = 2.5>(x)", {1.5, 2, 2.5}, 9},
      {"1,2",
       "float[2,2] k = {1,2,3,4}, float[2] c = {1,2}",
       "y = Gemm<transB = 1, alpha = 2.0, beta = 10.0>(x, k, c)",
       {20, 42}},
      {"1,2,2", "float[2,1] k = {1,10}", "y = MatMul(x, k)", {21, 43}},
      {"1,2,2", "float[1,2] k = {1,10}", "y = MatMul(k, x)", {31, 42}},
      {"1,2,1,2", "float[4,1] k = {1000,100,10,1}", "f = Flatten(x) y = MatMul(f, k)", {1234}},
      {"1,2,2",
       "int64[1] i = {1}, int64[1] o = {-1}",
       "s = Shape(x) n = Gather(s, i) m = Mul(n, n) t = Concat<axis = 0>(m, o) r = Reshape(x, t) y = "
       "ReduceSum<axes = [0]>(r)",
       {10},
       11},
  };
  for (const Case& each : cases) {
    INFO(each.nodes);
    const OnnxModel model =
        read(parsed(fmt::format("(float[{}] x) => (float y) <{}> {{ {} }}", each.size,
                                each.constants.empty() ? "float unused" : each.constants, each.nodes),
                    each.opset));
    CHECK_THAT(run(model, counting(static_cast<int>(model.inputs[0].elements.size()))), near(each.expected));
  }
}

TEST_CASE("a chain of element-wise nodes is one table") {
  using Function = double (*)(double);
  const Function hard_swish = [](double x) { return x * std::clamp(x + 3, 0.0, 6.0) / 6; };
  const std::vector<std::pair<std::string, Function>> cases{
      {"s = Sigmoid(c) y = Mul(c, s)", [](double x) { return x * sigmoid(x); }},
      {"y = HardSwish(c)", hard_swish},
      {"s = HardSigmoid<alpha = 0.16666667>(c) y = Mul(s, c)", hard_swish},
      {"a = Add(c, three) b = Clip(a, zero, six) m = Mul(c, b) y = Div(m, six)", hard_swish},
      {"a = Div(c, three) e = Erf(a) b = Add(e, six) y = Mul(c, b)",
       [](double x) { return x * (std::erf(x / 3) + 6); }},
      {"y = LeakyRelu<alpha = 0.25>(c)", [](double x) { return std::max(x, x / 4); }},
  };
  for (const auto& [nodes, function] : cases) {
    INFO(nodes);
    const OnnxModel model = read(fmt::format(R"((float[1,1] x) => (float y)
        <float[1,4] k = {{-4,-1,2,5}}, float zero = {{0}}, float three = {{3}}, float six = {{6}}>
        {{ c = MatMul(x, k) {} }})",
                                             nodes));
    CHECK(kinds_of(model) == "conv+table");
    Floats expected{-4, -1, 2, 5};
    for (float& value : expected) value = static_cast<float>(function(value));
    CHECK_THAT(run(model, {1}), near(expected));
  }
}

TEST_CASE("a sum is fused only where nothing else reads its term") {
  const auto block = [](const char* outputs) {
    return read(fmt::format(R"((float[1,3,4,4] x) => ({}) <float[3,3,1,1] w1, float[3,3,1,1] w2> {{
      a = Conv(x, w1) r = Relu(a) b = Conv(r, w2) s = Sum(x, b) y = Relu(s) }})",
                            outputs));
  };
  const OnnxModel fused = block("float y"), apart = block("float y, float b");
  CHECK(kinds_of(fused) == "conv+relu conv+residual+relu");
  CHECK(kinds_of(apart) == "conv+relu conv average+residual+relu");
  CHECK(apart.network.outline.further_outputs == std::vector<TensorId>{2});
  Floats expected = run(apart);
  expected.resize(48);
  CHECK_THAT(run(fused), near(expected));
}

TEST_CASE("the transposes of a Keras export cost no layer") {
  const OnnxModel model =
      read(R"((float[unk,5,6,3] x) => (float y) <float[4,3,3,3] w1, float[4] w2, float[48,2] w3> {
    t = Transpose<perm = [0,3,1,2]>(x) c = Conv(t, w1) u = Transpose<perm = [0,2,3,1]>(c)
    b = Add(u, w2) f = Flatten(b) m = MatMul(f, w3) y = Softmax(m) })");
  CHECK(kinds_of(model) == "conv conv");
  CHECK(model.network.outline.frame.shape == Shape{5, 6, 3});
  CHECK(model.network.outline.takes_pictures);
  CHECK(model.network.outline.host_nodes == std::vector<std::string>{"y (Softmax)"});
  CHECK(model.outputs[0].name == "m");
}

TEST_CASE("an LSTM runs both ways, and says what it leaves out") {
  const OnnxModel model = read(R"((float[3,N,2] x, float[2,N,1] h) => (float y, float last, float cell)
      <float[2,4,2] w1, float[2,4,1] w2, float[2,8] w3>
      { y, last, cell = LSTM<hidden_size = 1, direction = "bidirectional">(x, w1, w2, w3, none, h, h) })");
  CHECK(kinds_of(model) == "gather lstm lstm concat gather gather");
  CHECK_THAT(notes_of(model),
             Contains("Input h, an LSTM's initial state") && Contains("Output cell is left out"));

  const Floats x = noise(6), w = noise(16, 1), r = noise(8, 2), b = noise(16, 3);
  Floats expected(8);
  for (int way = 0; way < 2; ++way) {
    double hidden = 0, cell = 0;
    for (int step = 0; step < 3; ++step) {
      const int t = way == 0 ? step : 2 - step;
      const auto gate = [&](int g) {
        const int row = 4 * way + g;
        return w[2 * row] * x[2 * t] + w[2 * row + 1] * x[2 * t + 1] + r[row] * hidden + b[8 * way + g] +
               b[8 * way + 4 + g];
      };
      cell = sigmoid(gate(2)) * cell + sigmoid(gate(0)) * std::tanh(gate(3));
      hidden = sigmoid(gate(1)) * std::tanh(cell);
      expected[2 * t + way] = expected[6 + way] = static_cast<float>(hidden);
    }
  }
  CHECK_THAT(run(model), near(expected));
}

TEST_CASE("a fixed batch is read as 1, but a clip's frames stay") {
  const auto frames = [](const char* output, const char* last) {
    return read(fmt::format(
        R"((float[2,1,2,1] x) => (float[{}] y) <float[1,1,2,1] k = {{1,10}}, int64[2] s = {{2,-1}}>
        {{ c = Conv<pads = [1,0,0,0]>(x, k) r = Reshape(c, s) y = {}(r) }})",
        output, last));
  };
  const OnnxModel batch = frames("2,2", "Identity");
  CHECK_THAT(notes_of(batch), Contains("batch of 2"));
  CHECK_THAT(run(batch, {1, 2}), near({10, 21}));
  CHECK_THAT(run(frames("1,4", "Flatten<axis = 0>"), counting(4)), near({10, 21, 30, 43}));
}

TEST_CASE("a first axis that the network works across is no batch, whatever the output's declared size") {
  const auto [nodes, expected] = GENERATE(table<std::string, Floats>({
      {"y = ReduceMean<axes = [0]>(x)", {2, 3}},
      {"y = Add(x, k)", {11, 22, 33, 44}},
      {"t = Transpose(x) r = Unsqueeze(t, zero) y = MaxPool<kernel_shape = [2], pads = [0,1]>(r)",
       {3, 3, 4, 4}},
  }));
  const OnnxModel model = read(fmt::format(
      "(float[2,2] x) => (float[A,B] y) <float[2,2] k = {{10,20,30,40}}, int64[1] zero = {{0}}> {{ {} }}",
      nodes));
  CHECK_THAT(run(model, counting(4)), near(expected));
}

TEST_CASE("an input stays in the file's order unless a layer shows its channels") {
  const OnnxModel model =
      read("(float[N,2,2,2] x) => (float y) <float[8,2] w1> { f = Flatten(x) y = MatMul(f, w1) }");
  CHECK(std::ranges::is_sorted(model.inputs.at(0).elements));
}

TEST_CASE("several inputs share the frame") {
  CHECK_THAT(run(read("(float[N,2] a, float[N,1] b) => (float y) { y = Mul(a, b) }"), {2, 3, 5}),
             near({10, 15}));
}

TEST_CASE("sizes in letters must be given") {
  const std::string open = "(float[N,3,H,W] x) => (float y) { y = Relu(x) }";
  CHECK_THROWS_WITH(read(open), Contains("--size H=N --size W=N"));
  CHECK(read(open, {.sizes = {"H=4", "W=5"}}).network.outline.frame.shape == Shape{4, 5, 3});
  CHECK_THROWS_WITH(read(open, {.sizes = {"H=4", "W=5", "Depth=1"}}), Contains("Depth"));
  CHECK_THROWS_WITH(read("(float[N,3,H,4] x) => (float y) { y = LRN(x) }"),
                    Contains("H=N") && Contains("y (LRN)"));
  CHECK_THROWS_WITH(read(R"((float[T,2] x) => (float y) <float[1,4,2] w1, float[1,4,1] w2, int64[1] a = {1}>
                            { s = Unsqueeze(x, a) y = LSTM(s, w1, w2) })"),
                    Contains("--size T=N"));
}

TEST_CASE("an input of bytes takes colours as they are, and only the batch's own axis is 1") {
  const OnnxModel model = read("(uint8[1,3,4,4] x) => (float y) { c = Cast<to = 1>(x) y = Relu(c) }");
  CHECK(model.network.input.spread[0] == Approx(1.0 / 255));
  CHECK_THROWS_WITH(read("(float[U,3,U,U] x) => (float y) { y = Relu(x) }"),
                    Contains("--size x.2=N --size x.3=N"));
}

TEST_CASE("absent weights leave an outline, and a note") {
  const auto [graph, cause] = GENERATE(table<std::string, std::string>({
      {"(float[4,3,1,1] k, float[1,3,2,2] x) => (float y) { y = Conv(x, k) }", "inputs of its graph"},
      {"(float[1,3,2,2] x) => (float y) <float[4,3,1,1] k> { c = Conv(x, k, b) y = Mul(c, s) }",
       "initialisers are missing"},
      {"(float[1,3,2,2] x) => (float[1,4,2,2] y) { y = Conv<kernel_shape = [1,1]>(x, k) }",
       "initialisers are missing"},
      {"(float[1,3,2,2] x) => (float y) <int64[4] s = {4,3,1,1}> { k = ConstantOfShape(s) y = Conv(x, k) }",
       "ConstantOfShape"},
  }));
  const OnnxModel model = read(graph);
  CHECK_FALSE(model.has_weights);
  CHECK_THAT(notes_of(model), Contains(cause));
  CHECK(model.network.outline.layers.at(0).output.shape == Shape{2, 2, 4});
}

TEST_CASE("external data come only from the model's folder") {
  const ScratchFolder folder;
  const onnx::ModelProto inline_model =
      parsed("(float[1,2] x) => (float y) <float[2,3] w1> { y = MatMul(x, w1) }");
  const std::string weights = inline_model.graph().initializer(0).raw_data();
  const auto read_from = [&](const std::string& location) {
    onnx::ModelProto model = inline_model;
    onnx::TensorProto& tensor = *model.mutable_graph()->mutable_initializer(0);
    tensor.clear_raw_data();
    tensor.set_data_location(onnx::TensorProto::EXTERNAL);
    for (const auto& [key, value] :
         {std::pair<std::string, std::string>{"location", location}, {"offset", "3"}}) {
      auto& entry = *tensor.add_external_data();
      entry.set_key(key);
      entry.set_value(value);
    }
    write_file(folder / "model/m.onnx", model.SerializeAsString());
    return read_onnx(folder / "model/m.onnx");
  };
  std::filesystem::create_directory(folder / "model");
  write_file(folder / "model/data", "abc" + weights);
  write_file(folder / "model/short", weights);
  write_file(folder / "data", "abc" + weights);
  std::filesystem::create_symlink(folder / "data", folder / "model/link");

  CHECK(run(read_from("data")) == run(read(inline_model)));
  CHECK_THAT(notes_of(read_from("gone")), Contains("'gone' is absent"));
  CHECK_THROWS_WITH(read_from("short"), Contains("past the end"));
  for (const std::string& location :
       {std::string("../data"), std::string("link"), (folder / "data").string()})
    CHECK_THROWS_WITH(read_from(location), Contains("outside the model's folder"));
}

TEST_CASE("every unsupported node is listed at once") {
  CHECK_THROWS_WITH(read(R"((float[1,3,4,4] x) => (float y) <float[3,3,1,1] w1, float[4] s = {1,1,2,2}> {
      a = LRN(x) b = Resize<mode = "linear">(a, none, s) c = Softmax(b) d = MatMul(c, b) e = Conv(d, w1)
      f = Mystery(e) y = Softmax(f) })"),
                    Contains("model.onnx: 5 nodes") && Contains("a (LRN)") && Contains("b (Resize)") &&
                        Contains("c (Softmax)") && Contains("d (MatMul)") && Contains("f (Mystery)"));
}

TEST_CASE("malformed files are refused") {
  CHECK_THROWS_WITH(read_onnx_bytes("<html>", "m.onnx"), Contains("m.onnx: it is no ONNX model"));
  CHECK_THROWS_WITH(read("(float[1,2] x) => (float y) { a = Add(x, y) y = Relu(a) }"), Contains("cycle"));
  CHECK_THROWS_WITH(read("(float[1,3,99999,99999] x) => (float y) { y = Relu(x) }"), Contains("elements"));
  CHECK_THROWS_WITH(read("(float[1,2] x) => (float y) <float[2,2] k = {1,2,3}> { y = MatMul(x, k) }"),
                    Contains("tensor k: it has 12 bytes"));
  CHECK_THROWS_WITH(read(R"((float[1,30000] x) => (float y) <float one = {1}, int64[2] s = {30000,30000}>
                            { k = Expand(one, s) y = MatMul(x, k) })"),
                    Contains("stores only 3 numbers"));

  const std::string whole =
      parsed(R"((float[1,2,4,4] x) => (float y) <float[2,2,3,3] w1, int64[3] s = {4,1,-1},
      float[1,4,8] w2, float[1,4,1] w3> { c = Conv<pads = [1,1,1,1]>(x, w1) a = Add(c, x) r = Reshape(a, s)
      y = LSTM(r, w2, w3) })")
          .SerializeAsString();
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = whole;
    damaged[random() % damaged.size()] = static_cast<char>(random() % 128);
    try {
      read_onnx_bytes(damaged, "m.onnx");
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 500);
}

TEST_CASE("the outside ONNX files are read, or refused for their cause") {
  const auto folder = test::outside_data("onnx");
  if (!folder) return;
  const auto open = [&](const std::string& name) { return read_onnx(*folder / (name + ".onnx")); };
  for (const auto& [name, layers] : {std::pair{"light_resnet50", 56},
                                     {"light_squeezenet", 38},
                                     {"light_vgg19", 24},
                                     {"resnet18", 23},
                                     {"mobilenetv2", 54},
                                     {"mnist_cntk", 5},
                                     {"lstm", 4}})
    CHECK(std::ssize(open(name).network.layers) == layers);
  for (const auto& [name, cause] : {std::pair{"light_bvlc_alexnet", "(LRN)"},
                                    {"light_inception_v1", "(LRN)"},
                                    {"focused_lstm_Coffee", "(Loop)"},
                                    {"lstm_k1_b1_r1", "--size M1=N"}})
    CHECK_THROWS_WITH(open(name), Contains(cause));
}

}  // namespace
}  // namespace hydrate
