#include "model/network/low_bits.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/error.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/graph.hpp"
#include "model/network/samples.hpp"
#include "model/network/scaling.hpp"
#include "model/network/seeding.hpp"
#include "model/network/validate.hpp"

namespace hydrate {
namespace {

constexpr double kLargestGain = 1.99;  // of the output stage

double steepest(std::span<const SumLine> lines) {
  return std::abs(std::ranges::max(lines, {}, [](const SumLine& line) { return std::abs(line.gain); }).gain);
}

void set_table(Layer& layer, int bits, int pitch) {
  const int top = (1 << bits) - 1;
  layer.output.step = 1.0F / static_cast<float>(top);
  layer.output.zero_point = 0;
  layer.relu = false;
  layer.table = {layer.output.step / static_cast<float>(pitch), 0, Bytes(256)};
  for (int byte = 0; byte < 256; ++byte) layer.table->entries[byte] = std::min(byte / pitch, top);
}

void seed_weights(Layer& layer, const Geometry& geometry, const Precision& precision,
                  seeding::Random& random) {
  using enum Precision::Weights;
  const std::int64_t row = geometry.weights_per_output();
  layer.weights = random.weights(row * geometry.output.channels);
  std::vector<int> scales(std::max(1, tap_scale_count(precision.scales, geometry)), 1);
  if (scales.size() > 1) std::ranges::generate(scales, [&] { return 1 + random.below(INT8_MAX); });
  layer.wide_weights = scales.size() > 1 || precision.weights == kBytes;
  if (precision.weights == kPowersOfTwo) return;
  for (std::int64_t index = 0; std::int8_t & weight : layer.weights) {
    const int code = precision.weights == kBinary ? 2 * random.below(2) - 1
                     : precision.weights == kTernary
                         ? random.below(3) - 1
                         : random.below(INT8_MAX + 1) - random.below(INT8_MAX + 1);
    weight = static_cast<std::int8_t>(code * scales[index++ % row * scales.size() / row]);
  }
}

// A level of a few bits has several of the output stage's steps, which place its threshold more finely.
void end_in_levels(Layer& layer, int bits, std::span<SumLine> lines) {
  while (steepest(lines) > kLargestGain) {  // larger weights leave less to the output stage
    const auto [least, most] = std::ranges::minmax(layer.weights);
    if (2 * std::max<int>(-least, most) > kLargestWeight)
      refuse("{}: its sums vary too little for activations of {} bits", layer.name, bits);
    for (std::int8_t& weight : layer.weights) weight = static_cast<std::int8_t>(2 * weight);
    for (SumLine& line : lines) line.gain /= 2;
  }
  const double most_pitch = bits <= kMostThresholdBits ? 16 : 1;
  const auto pitch = static_cast<int>(std::clamp(kLargestGain / steepest(lines), 1.0, most_pitch));
  set_table(layer, bits, pitch);
  layer.scales.clear();
  for (const auto [gain, offset] : lines)
    layer.scales.push_back(channel_scale(pitch * gain, pitch * (offset + 0.5) - 0.5));
}

void end_in_scores(Layer& layer, double reach, std::span<const SumLine> lines) {
  const double step = std::max(reach / INT8_MAX, steepest(lines) / kLargestGain);
  layer.output = {layer.output.shape, static_cast<float>(step), 128};
  layer.relu = false;
  layer.table.reset();
  layer.scales.clear();
  for (const auto [gain, offset] : lines) layer.scales.push_back(channel_scale(gain / step, offset / step));
}

}  // namespace

void quantise_input(Network& outline, int bits) {
  if (bits == 8) return;
  for (Layer& layer : outline.layers) ++layer.input;
  Layer levels{.name = "input.levels",
               .kind = LayerKind::kAveragePool,
               .output = outline.frame,
               .scales = {channel_scale(1, 0)}};
  set_table(levels, bits, 256 >> bits);
  outline.layers.insert(outline.layers.begin(), std::move(levels));
}

void calibrate_chain(Network& network, std::vector<Bytes> frames, int bits, double reach,
                     const LineMaker& line_of) {
  std::vector<std::vector<Bytes>> samples(frames.size());
  for (std::size_t index = 0; Bytes & frame : frames) samples[index++].push_back(std::move(frame));
  for (int index = 0; Layer & layer : network.layers) {
    std::optional<Convolution> kernel;
    if (layer.kind == LayerKind::kConvolution) {
      seeding::Moments moments(layer.output.shape.channels);
      for (const auto& tensors : samples) moments.add(sums_of(network, layer, tensors, kernel));
      std::vector<SumLine> lines(layer.output.shape.channels);
      for (int channel = 0; SumLine & line : lines) line = line_of(index, channel++, moments);
      &layer == &network.layers.back() ? end_in_scores(layer, reach, lines)
                                       : end_in_levels(layer, bits, lines);
      kernel.reset();  // the weights may have grown
    } else if (layer.keeps_range()) {
      layer.output = {layer.output.shape, network.tensor(layer.input).step,
                      network.tensor(layer.input).zero_point};
    }
    for (auto& tensors : samples) {
      tensors.push_back(evaluate(network, layer, tensors, kernel));
      tensors[index] = {};
    }
    ++index;
  }
}

void seed_low_bits(Network& outline, const Precision& precision, std::uint32_t seed) {
  constexpr int kSamples = 16;
  constexpr double kScoreDeviations = 5;
  quantise_input(outline, precision.input_bits);
  seeding::Random random(seed, seeding::kCnnStream);
  std::vector<Bytes> frames(kSamples);
  for (const auto source = open_samples(outline, std::nullopt); Bytes & frame : frames)
    frame = source->next().value_or(Bytes());
  for (Layer& layer : outline.layers) {
    if (layer.kind == LayerKind::kConvolution)
      seed_weights(layer, outline.geometry(layer), precision, random);
  }
  const auto line_of = [&](int layer, int channel, const seeding::Moments& moments) {
    const bool is_last = layer + 1 == outline.last_tensor();
    const double middle = is_last ? 0 : ((1 << precision.activation_bits) - 1) / 2.0,
                 spread = is_last ? 1 : (middle + 0.5) / 2;
    const double deviation = std::sqrt((moments.variance(channel) + moments.mean_variance()) / 2);
    const double gain = (random.below(8) == 0 ? -1 : 1) * spread / std::max(deviation, spread);
    return SumLine{gain, middle + random.around_zero(spread / 4) - gain * moments.mean(channel)};
  };
  calibrate_chain(outline, std::move(frames), precision.activation_bits, kScoreDeviations, line_of);
  outline.origin.cnn = kSeeded;
  validate(outline);
}

}  // namespace hydrate
