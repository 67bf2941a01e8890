#include <catch2/catch.hpp>

#include "model/import/forecaster.hpp"
#include "model/network/forecast.hpp"
#include "testbench/tests/onnx/text_models.hpp"

namespace hydrate {
namespace {

TEST_CASE("an ONNX file's LSTM runs in fixed point, ever closer to its floats") {
  const auto model = [](const char* output) {
    return read(fmt::format(
        R"((float[6,1,3] x) => (float y) <float[1,20,3] w1, float[1,20,5] w2, float[1,40] w3, float[5,2] w4, float[2] w5> {{
        all, last = LSTM<hidden_size = 5>(x, w1, w2, w3)  m = MatMul(last, w4)  s = Add(m, w5)  y = {}(s) }})",
        output));
  };
  const OnnxModel source = model("Identity");
  const Network network = as_forecaster(source.network, true);
  const Floats frame = noise(18, 7), exact = run(source, frame);
  CHECK_THAT(float_forecast(network, frame), near(exact));
  CHECK_THAT(FixedForecaster(network, {4, 12}).forecast(frame), Catch::Approx(exact).margin(0.005));
  CHECK_THAT(FixedForecaster(network, {4, 6}).forecast(frame),
             Catch::Approx(exact).margin(0.2) && !Catch::Approx(exact).margin(0.005));
  CHECK_THROWS_WITH(as_forecaster(model("Relu").network, true), Catch::Contains("without an activation"));

  Network large = network;
  large.forecaster.dense[0] = 2.5;
  CHECK_THROWS_WITH(FixedForecaster(large, {2, 12}), Catch::Contains("stream.integer_bits of 3"));
}

}  // namespace
}  // namespace hydrate
