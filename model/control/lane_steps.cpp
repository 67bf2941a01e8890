#include "model/control/lane_steps.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "model/compiler/window_nest.hpp"
#include "model/control/convolution_steps.hpp"

namespace hydrate {
namespace {

// An octet's values as the wires carry them.
template <typename Narrow, typename Wide>
struct Wires {
  std::array<Narrow, kOctet> activations, weights, read;
  std::array<Wide, kOctet> products;
  std::array<std::uint32_t, 2> sum{};
};

auto integer_wires(const Octet& octet, LaneType type) {
  constexpr std::uint32_t kSumMask = (1U << 19) - 1;
  Wires<std::uint8_t, std::uint16_t> wires{.activations = octet.activations, .read = octet.read};
  for (int lane = 0; lane < kOctet; ++lane) {
    const auto weight = int{octet.weights[lane]};
    const int offset = type == LaneType::kOffset && weight < 0 ? 255 : 0;
    const int product = (octet.activations[lane] - offset) * weight;
    wires.weights[lane] = shifts(type) ? encode_weight(weight) : weight;
    // A shift lane only inverts.
    wires.products[lane] = type == LaneType::kShift && product < 0 ? product - 1 : product;
    wires.sum[0] = (wires.sum[0] + product) & kSumMask;
  }
  return wires;
}

auto float_wires(const Octet& octet) {
  Wires<float, float> wires{};
  float sum = 0;
  for (int lane = 0; lane < kOctet; ++lane) {
    wires.activations[lane] = octet.activations[lane];
    wires.weights[lane] = octet.weights[lane];
    wires.read[lane] = octet.read[lane];
    wires.products[lane] = wires.activations[lane] * wires.weights[lane];
    sum += wires.products[lane];
  }
  wires.sum[0] = std::bit_cast<std::uint32_t>(sum);
  return wires;
}

template <typename Values>
int flips(const Values& before, const Values& after) {
  using Words = std::array<std::uint64_t, sizeof(Values) / 8>;
  const auto old_words = std::bit_cast<Words>(before);
  const auto new_words = std::bit_cast<Words>(after);
  int count = 0;
  for (std::size_t word = 0; word < old_words.size(); ++word) {
    count += std::popcount(old_words[word] ^ new_words[word]);
  }
  return count;
}

void add_pair(OperandTally& tally, LaneType type, const Octet& before, const Octet& after) {
  Operands& sums = tally.sums;
  const auto add = [&](const auto& old_wires, const auto& wires) {
    sums.activation_flips += flips(old_wires.activations, wires.activations);
    sums.weight_flips += flips(old_wires.weights, wires.weights);
    sums.product_flips += flips(old_wires.products, wires.products);
    sums.sum_flips += flips(old_wires.sum, wires.sum);
    sums.vector_flips += flips(old_wires.read, wires.read);
    for (int lane = 0; lane < kOctet; ++lane)
      sums.product_changes += old_wires.products[lane] != wires.products[lane];
  };
  type == LaneType::kFp32 ? add(float_wires(before), float_wires(after))
                          : add(integer_wires(before, type), integer_wires(after, type));
  if (after.used > 0) sums.activation_density += kOctet - std::ranges::count(after.activations, 0);
  sums.weight_density += kOctet - std::ranges::count(after.weights, 0);
  sums.vector_turns += before.turn != after.turn ? kOctet : 0;
  tally.lane_ops += after.used;
  tally.activations_read += kOctet;
}

// One from each of equal stretches, which is steadier than drawing them anywhere.
std::int64_t pick(std::mt19937_64& random, std::int64_t stretch, std::int64_t stretches, std::int64_t all) {
  const std::int64_t first = stretch * all / stretches;
  return first + static_cast<std::int64_t>(random() % ((stretch + 1) * all / stretches - first));
}

// `octet_at` takes a step, and one of that step's `choices` of unit and lanes.
template <typename OctetAt>
void draw(OperandTally& tally, LaneType type, std::int64_t steps, std::int64_t choices, std::int64_t pairs,
          OctetAt octet_at) {
  const std::int64_t all = (steps - 1) * choices;
  const std::int64_t drawn = std::min(pairs, all);
  std::mt19937_64 random(static_cast<std::uint64_t>(tally.activations_read));
  for (std::int64_t index = 0; index < drawn; ++index) {
    const std::int64_t pair = pick(random, index, drawn, all);
    add_pair(tally, type, octet_at(pair / choices, pair % choices),
             octet_at(pair / choices + 1, pair % choices));
  }
}

void tally_plain(OperandTally& tally, const Design& design, const Geometry& geometry,
                 std::span<const std::int8_t> weights, ByteView input, std::int64_t pairs) {
  const ConvolutionSteps layer(design, geometry, weights, input);
  draw(tally, design.lane.type, layer.steps(), layer.choices(), pairs,
       [&](std::int64_t step, int choice) { return layer.octet(step, choice); });
}

// The lanes see the same in a plain convolution that has a kernel row for each tap. Some adjacent pixels from
// the middle of the output stand for all.
void tally_bundle(OperandTally& tally, const WindowNest& nest, const Interval& outputs,
                  std::span<const std::int8_t> weights, ByteView input, std::int64_t pairs) {
  constexpr std::int64_t kMostPixels = 256;
  const auto& [in, out, window, pad_value, groups] = nest.geometry;
  const BoxSize size = nest.window(outputs);
  const auto taps = static_cast<int>(size[0] * size[1]);
  const auto pixels = static_cast<int>(std::min(out.pixels(), kMostPixels));
  Bytes seen;
  for (int tap = 0; tap < taps; ++tap) {
    for (std::int64_t pixel = (out.pixels() - pixels) / 2, end = pixel + pixels; pixel < end; ++pixel) {
      const std::int64_t row =
          pixel / out.width * window.stride_y - window.pad_top + tap / size[1] * window.dilation_y;
      const std::int64_t first = (pixel % out.width * window.stride_x - window.pad_left) * in.channels +
                                 tap % size[1] * nest.tap_step + nest.tap_inputs(outputs).first;
      for (std::int64_t column = first; column < first + size[2]; ++column) {
        const bool inside = row >= 0 && row < in.height && column >= 0 && column < nest.row_length;
        seen.push_back(inside ? input[row * nest.row_length + column] : pad_value);
      }
    }
  }
  Design unpacked = nest.design;
  unpacked.nnpe.packed_rows = 1;
  const Geometry plain{.input = {taps, pixels, static_cast<int>(size[2])},
                       .output = {1, pixels, static_cast<int>(outputs.count)},
                       .window = {.height = taps}};
  tally_plain(tally, unpacked, plain, nest.weights(weights, outputs, whole_box(size)), seen, pairs);
}

}  // namespace

Operands OperandTally::means() const {
  const double ops = std::max(lane_ops, 1.0);
  return {sums.activation_density / ops,
          sums.weight_density / ops,
          sums.activation_flips / ops,
          sums.weight_flips / ops,
          sums.product_flips / ops,
          sums.sum_flips / ops,
          sums.vector_flips / std::max(activations_read, 1.0),
          sums.product_changes / ops,
          sums.residual_flips / std::max(residuals_read, 1.0),
          sums.vector_turns / std::max(activations_read, 1.0)};
}

void tally_convolution(OperandTally& tally, const Design& design, const Geometry& geometry,
                       std::span<const std::int8_t> weights, ByteView input, std::int64_t pairs) {
  const Window& window = geometry.window;
  if (geometry.groups == 1 && window.dilation_x == 1 && window.dilation_y == 1)
    return tally_plain(tally, design, geometry, weights, input, pairs);
  constexpr std::int64_t kMostBundles = 8;
  const WindowNest nest(design, geometry, LayerKind::kConvolution);
  const std::int64_t bundles = std::min(nest.bundles(), kMostBundles);
  for (std::int64_t index = 0; index < bundles; ++index) {
    const Interval outputs{index * nest.bundles() / bundles * nest.bundle_outputs, nest.bundle_outputs};
    tally_bundle(tally, nest, outputs.within({0, geometry.output.channels}), weights, input, pairs / bundles);
  }
}

void tally_residual(OperandTally& tally, const Shape& shape, ByteView residual) {
  const std::int64_t all = shape.elements() - shape.channels;
  const std::int64_t drawn = std::min(kSampledPairs, all);
  std::mt19937_64 random(static_cast<std::uint64_t>(tally.residuals_read));
  for (std::int64_t index = 0; index < drawn; ++index, ++tally.residuals_read) {
    const std::int64_t first = pick(random, index, drawn, all);
    tally.sums.residual_flips +=
        std::popcount<std::uint8_t>(residual[first] ^ residual[first + shape.channels]);
  }
}

// Each gate row takes the input's vectors, then the hidden state's. Its counter includes their padding.
void tally_lstm_step(OperandTally& tally, const Design& design, int lanes, const LstmLayer& layer,
                     ByteView input, ByteView hidden, std::int64_t pairs) {
  const std::int64_t input_vectors = ceil_div(std::ssize(input), lanes);
  const std::int64_t vectors = input_vectors + ceil_div(std::ssize(hidden), lanes);
  const std::int64_t steps = vectors * kGates * layer.hidden;
  draw(tally, design.lane.type, steps, lanes / kOctet, pairs, [&](std::int64_t step, int choice) {
    const bool in_hidden = step % vectors >= input_vectors;
    const ByteView values = in_hidden ? hidden : input;
    const std::int64_t first = (step % vectors - (in_hidden ? input_vectors : 0)) * lanes + choice * kOctet;
    const std::int64_t row = step / vectors * (layer.inputs + layer.hidden) + (in_hidden ? layer.inputs : 0);
    Octet octet{.used = kOctet};
    copy_octet(octet.activations, values, first);
    copy_octet(octet.weights, std::span(layer.weights).subspan(row, values.size()), first);
    octet.read = octet.activations;
    return octet;
  });
}

}  // namespace hydrate
