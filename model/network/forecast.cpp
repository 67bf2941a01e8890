#include "model/network/forecast.hpp"

#include <cstring>

#include "model/base/error.hpp"
#include "model/kernels/rows.hpp"
#include "model/network/seeding.hpp"

namespace hydrate {
namespace {

// Gives the dense layer's sums. `advance` takes a unit's four sums and its cell, and gives its hidden value.
template <typename Sum, typename Value, typename Advance>
std::vector<Sum> run(const Network& network, const std::vector<Value>& gates, const std::vector<Value>& dense,
                     const std::vector<Value>& inputs, Value one, Advance advance) {
  const int width = network.frame.shape.channels, hidden = network.forecaster.hidden;
  std::vector<Value> operands(width + hidden + 1), cells(hidden);
  operands.back() = one;
  std::vector<Sum> sums(kGates * hidden);
  for (auto step = inputs.begin(); step != inputs.end(); step += width) {
    std::copy_n(step, width, operands.begin());
    multiply_rows(gates, operands, sums);
    for (int unit = 0; unit < hidden; ++unit)
      operands[width + unit] = advance(&sums[kGates * unit], cells[unit]);
  }
  sums.resize(network.forecaster.outputs);
  multiply_rows(dense, std::span(operands).subspan(width), sums);
  return sums;
}

}  // namespace

std::int64_t gate_weights(const Network& network) {
  const std::int64_t hidden = network.forecaster.hidden;
  return kGates * hidden * (network.frame.shape.channels + hidden + 1);
}

std::int64_t dense_weights(const Network& network) {
  return std::int64_t{network.forecaster.outputs} * (network.forecaster.hidden + 1);
}

Bytes bytes_of_floats(std::span<const float> values) {
  Bytes bytes(values.size_bytes());
  std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

Floats floats_of_bytes(ByteView bytes) {
  Floats values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

ForecastFrame::ForecastFrame(const Network& network, std::span<const float> frame)
    : step_(network.forecaster.step), inputs_(frame.begin(), frame.end()) {
  const auto [steps, width, channels] = network.frame.shape;
  centres_.resize(std::max(channels, network.forecaster.outputs));
  for (std::size_t i = 0; i < frame.size() && network.forecaster.centres; ++i)
    centres_[i % channels] += frame[i] / steps;
  for (std::size_t i = 0; i < frame.size(); ++i) inputs_[i] = (frame[i] - centres_[i % channels]) / step_;
  constexpr float kMostSteps = 2;  // an outlier says little about what follows
  if (network.forecaster.centres) {
    for (float& input : inputs_) input = std::clamp(input, -kMostSteps, kMostSteps);
  }
}

std::vector<std::int32_t> fixed_weights(const Network& network, std::span<const float> weights,
                                        FixedFormat format) {
  const float largest =
      std::abs(std::ranges::max(weights, {}, [](float weight) { return std::abs(weight); }));
  if (!format.holds(largest)) {
    refuse(
        "network '{}' has a weight or a bias of size {:.4g}, which needs stream.integer_bits of {:.0f}, and "
        "the design has {}",
        network.name, largest, std::ceil(std::log2(largest)) + 1, format.integer_bits);
  }
  std::vector<std::int32_t> rounded(weights.size());
  std::ranges::transform(weights, rounded.begin(), [&](float weight) { return format.nearest(weight); });
  return rounded;
}

Floats float_forecast(const Network& network, std::span<const float> frame) {
  const auto sigmoid = [](float x) { return 1 / (1 + std::exp(-x)); };
  const auto tanh = [&](float x) {
    return 2 * sigmoid(2 * x) - 1;
  };  // several times faster than the library's
  const ForecastFrame seen(network, frame);
  Floats outputs = run<float>(network, network.forecaster.gates, network.forecaster.dense, seen.inputs(),
                              1.0F, [&](const float* sums, float& cell) {
                                cell = sigmoid(sums[1]) * cell + sigmoid(sums[0]) * tanh(sums[2]);
                                return sigmoid(sums[3]) * tanh(cell);
                              });
  for (int index = 0; float& output : outputs) output = seen.forecast(index++, output);
  return outputs;
}

FixedForecaster::FixedForecaster(const Network& network, FixedFormat format)
    : network_(network),
      format_(format),
      table_(format.tanh_table()),
      gates_(fixed_weights(network, network.forecaster.gates, format)),
      dense_(fixed_weights(network, network.forecaster.dense, format)) {}

Floats FixedForecaster::forecast(std::span<const float> frame) const {
  const ForecastFrame seen(network_, frame);
  std::vector<std::int32_t> inputs(frame.size());
  std::ranges::transform(seen.inputs(), inputs.begin(), [&](float input) { return format_.nearest(input); });
  const auto advance = [&](const std::int64_t* sums, std::int32_t& cell) {
    return format_.lstm_cell(sums, cell, table_);
  };
  Floats outputs;
  for (const std::int64_t sum : run<std::int64_t>(network_, gates_, dense_, inputs, format_.one(), advance))
    outputs.push_back(seen.forecast(static_cast<int>(outputs.size()), format_.real(format_.rounded(sum))));
  return outputs;
}

void seed_forecaster(Network& outline, std::uint32_t seed) {
  seeding::Random random(seed, seeding::kLstmStream);
  Forecaster& forecaster = outline.forecaster;
  const double reach = std::min(2 / std::sqrt(forecaster.hidden), 1.9);
  forecaster.gates.resize(gate_weights(outline));
  forecaster.dense.resize(dense_weights(outline));
  for (Floats* weights : {&forecaster.gates, &forecaster.dense})
    std::ranges::generate(*weights, [&] { return static_cast<float>(random.around_zero(reach)); });
  outline.origin.cnn = kSeeded;
}

Floats seeded_series(const Network& network, std::int64_t index) {
  seeding::Random random(static_cast<std::uint32_t>(index), seeding::kInputStream);
  Floats frame(network.frame.shape.elements());
  std::ranges::generate(frame,
                        [&] { return static_cast<float>(random.around_zero(network.forecaster.step)); });
  return frame;
}

}  // namespace hydrate
