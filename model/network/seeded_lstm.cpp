#include "model/network/seeded_lstm.hpp"

#include <algorithm>
#include <cmath>

#include "model/kernels/contract.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/scaling.hpp"

namespace hydrate::seeding {
namespace {

// A gate's standard deviation over the samples, before its sigmoid or tanh.
constexpr std::array<double, kGates> kGateSpread{1.5, 1.5, 1.0, 1.5};
// What the hidden state adds to a gate, beside the input. More would drown the input in the LSTM's own chaos.
constexpr double kRecurrentShare = 0.5;
constexpr double kTypicalHidden = 32;  // steps from the zero point
constexpr double kTypicalWeight = 26;  // root mean square of the sixteen codes

// The sums of each sample as a window's first input.
Moments first_step_moments(const LstmLayer& layer, const Convolution& kernel,
                           std::span<const Bytes> samples) {
  Moments moments(kGates * layer.hidden);
  Bytes operand(layer.inputs + layer.hidden, kHiddenZeroPoint);
  std::vector<std::int32_t> sums(kGates * layer.hidden);
  for (const Bytes& sample : samples) {
    expect_size("sample of features", sample.size(), layer.inputs);
    std::copy(sample.begin(), sample.end(), operand.begin());
    kernel.accumulate(operand, sums);
    moments.add(sums);
  }
  return moments;
}

// A row's two parts share a scale, so only the weights themselves can set their balance.
void weaken_recurrence(LstmLayer& layer, double input_deviation) {
  const double full_deviation = kTypicalWeight * kTypicalHidden * std::sqrt(layer.hidden);
  int divisor = 1;
  while (divisor < kLargestWeight && full_deviation / divisor > kRecurrentShare * input_deviation)
    divisor *= 2;
  for (std::int64_t row = 0; row < kGates * layer.hidden; ++row) {
    const std::int64_t first = row * (layer.inputs + layer.hidden) + layer.inputs;
    for (std::int8_t& weight : std::span(layer.weights).subspan(first, layer.hidden)) {
      weight = static_cast<std::int8_t>(weight / divisor);
    }
  }
}

}  // namespace

Convolution seed_lstm(LstmLayer& layer, std::span<const Bytes> samples, Random& random) {
  const int rows = kGates * layer.hidden;
  layer.weights = random.weights(std::int64_t{rows} * (layer.inputs + layer.hidden));
  // One deviation serves all rows, which are drawn alike. Samples that hardly differ count as a step apart.
  const double deviation =
      std::max(std::sqrt(first_step_moments(layer, lstm_kernel(layer), samples).mean_variance()),
               kTypicalWeight * std::sqrt(layer.inputs));
  weaken_recurrence(layer, deviation);

  // Centring each gate on the samples' mean leaves only their differences.
  Convolution kernel = lstm_kernel(layer);
  const Moments moments = first_step_moments(layer, kernel, samples);
  layer.scales.resize(rows);
  for (int row = 0; row < rows; ++row) {
    const double spread = kGateSpread[row % kGates] / kGateStep[row % kGates];
    const double gain = spread / deviation;
    layer.scales[row] = channel_scale(gain, random.around_zero(spread / 4) - gain * moments.mean(row));
  }
  return kernel;
}

}  // namespace hydrate::seeding
