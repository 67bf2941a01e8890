// Computes a forecaster from its weights alone, in floats and in fixed point.
#pragma once

#include "model/kernels/fixed_point.hpp"
#include "model/network/sample.hpp"

namespace hydrate {

// The sizes of Forecaster::gates and Forecaster::dense.
std::int64_t gate_weights(const Network& network);
std::int64_t dense_weights(const Network& network);

// Where other networks' samples are bytes, a forecaster's are the bytes of its frame's floats.
Bytes bytes_of_floats(std::span<const float> values);
Floats floats_of_bytes(ByteView bytes);

// A frame of the series as the network sees it, and the way back for its outputs.
class ForecastFrame {
 public:
  ForecastFrame(const Network& network, std::span<const float> frame);

  const Floats& inputs() const { return inputs_; }
  std::int64_t clipped(FixedFormat format) const {
    return std::ranges::count_if(inputs_, [&](float input) { return !format.holds(input); });
  }
  float seen(int output, float forecast) const { return (forecast - centres_[output]) / step_; }
  float forecast(int output, float value) const { return centres_[output] + step_ * value; }

 private:
  float step_;
  Floats centres_, inputs_;
};

// Refuses a weight that the format cannot hold.
std::vector<std::int32_t> fixed_weights(const Network& network, std::span<const float> weights,
                                        FixedFormat format);

Floats float_forecast(const Network& network, std::span<const float> frame);

// The network must outlive it. Threads may share it.
class FixedForecaster {
 public:
  FixedForecaster(const Network& network, FixedFormat format);

  Floats forecast(std::span<const float> frame) const;

 private:
  const Network& network_;
  FixedFormat format_;
  TanhTable table_;
  std::vector<std::int32_t> gates_, dense_;
};

// Random weights, and a random series.
void seed_forecaster(Network& outline, std::uint32_t seed);
Floats seeded_series(const Network& network, std::int64_t index);

}  // namespace hydrate
