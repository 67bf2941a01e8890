#include "model/import/staircase.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "model/network/sample.hpp"
#include "model/network/scaling.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kMostThresholds =
    15;  // of four bits; more are so close that a plain table does as well
constexpr float kFar = 1e9F;
constexpr double kTolerance = 1e-3;  // of a step
constexpr int kMostPitch = 32;

// By bisection, which stops once it has found too many.
void find_thresholds(const std::function<float(float)>& activation, float low, float high,
                     std::vector<float>& found) {
  if (found.size() > kMostThresholds || activation(low) == activation(high)) return;
  const float middle = std::midpoint(low, high);
  if (middle == low || middle == high) return found.push_back(high);
  find_thresholds(activation, low, middle, found);
  find_thresholds(activation, middle, high, found);
}

bool is_near_whole(double value) { return std::abs(value - std::round(value)) < kTolerance; }

// Zero must have a byte too, for padding. Levels of -1 and 1 so take half of their distance as a step.
std::optional<ByteRange> range_holding(std::span<const float> levels) {
  const auto [least, most] = std::ranges::minmax(levels);
  for (const float parts : {1.0F, 2.0F}) {
    const float step = std::abs(levels[1] - levels[0]) / parts;
    const double below = -std::min(least, 0.0F) / step, above = std::max(most, 0.0F) / step;
    if (below + above < 255.5 &&
        std::ranges::all_of(levels, [&](float level) { return is_near_whole(level / step); }))
      return ByteRange{step, static_cast<std::uint8_t>(std::lround(below))};
  }
  return std::nullopt;
}

PossibleSums possible_sums(const Network& network, const Layer& layer, std::size_t output) {
  const std::int64_t largest = 255 * std::int64_t{layer.window.height} * layer.window.width;
  if (layer.kind != LayerKind::kConvolution) return {1, 0, largest};
  const std::int64_t row = network.geometry(layer).weights_per_output();
  PossibleSums sums{0};
  for (const std::int8_t weight : std::span(layer.weights).subspan(output * row, row)) {
    sums.unit = std::gcd(sums.unit, weight);
    (weight < 0 ? sums.least : sums.most) += 255 * weight;
  }
  sums.unit = std::max<std::int64_t>(sums.unit, 1);
  return sums;
}

}  // namespace

std::optional<Staircase> Staircase::of(const std::function<float(float)>& activation) {
  Staircase stairs;
  std::vector<float>& thresholds = stairs.thresholds_;
  find_thresholds(activation, -kFar, kFar, thresholds);
  if (thresholds.empty() || thresholds.size() > kMostThresholds) return std::nullopt;
  stairs.levels_ = {activation(-kFar)};
  for (std::size_t index = 0; index < thresholds.size(); ++index) {
    if (std::abs((thresholds[index] - thresholds[0]) / stairs.spacing() - index) > kTolerance)
      return std::nullopt;
    stairs.levels_.push_back(activation(thresholds[index]));
  }
  // Bisection passes over whatever comes back to the level that it left.
  constexpr int kProbes = 64;
  for (int probe = -kProbes * kProbes; probe <= kProbes * kProbes; ++probe) {
    const auto x = static_cast<float>(thresholds[0] + stairs.spacing() * probe / kProbes);
    if (activation(x) != stairs.levels_[std::ranges::upper_bound(thresholds, x) - thresholds.begin()])
      return std::nullopt;
  }
  const std::optional<ByteRange> range = range_holding(stairs.levels_);
  if (!range) return std::nullopt;
  stairs.output_ = *range;
  return stairs;
}

double Staircase::spacing() const {
  return thresholds_.size() == 1
             ? 1
             : (double{thresholds_.back()} - thresholds_[0]) / (std::ssize(thresholds_) - 1);
}

// Each level has so many of the stage's bytes.
int Staircase::pitch() const { return std::min<int>(kMostPitch, 256 / levels_.size()); }

// In the middle, where the rounding of a gain matters least.
int Staircase::zero_point() const { return pitch() * static_cast<int>(levels_.size()) / 2; }

ActivationTable Staircase::table(const Tensor& output) const {
  Floats values(256);
  for (std::size_t byte = 0; byte < values.size(); ++byte)
    values[byte] = levels_[std::min(byte / pitch(), thresholds_.size())];
  return {static_cast<float>(spacing() / pitch()), static_cast<std::uint8_t>(zero_point()),
          nearest_bytes(output, values)};
}

// One that no sum reaches lies just beyond them all.
double Staircase::midway(std::size_t threshold, const Line& line, const PossibleSums& sums) const {
  const double units = (thresholds_[threshold] - line.offset) / line.gain / sums.unit;
  const double between = line.gain > 0 ? std::ceil(units) - 0.5 : std::floor(units) + 0.5;
  return std::clamp(between * sums.unit, sums.least - sums.unit / 2.0, sums.most + sums.unit / 2.0);
}

int Staircase::misplaced(const ChannelScale& scale, const Line& line, const PossibleSums& sums) const {
  const OutputStage stage{static_cast<std::uint8_t>(zero_point())};
  int count = 0;
  for (std::size_t threshold = 0; threshold < thresholds_.size() && line.gain != 0; ++threshold) {
    const double middle = midway(threshold, line, sums);
    count += std::ranges::any_of(std::array{-0.5, 0.5}, [&](double side) {
      const std::int64_t sum = std::llround(middle + side * sums.unit);
      const bool has_passed =
          requantise(static_cast<std::int32_t>(sum), scale, stage) >= pitch() * (threshold + 1);
      return sum >= sums.least && sum <= sums.most && has_passed != (side * line.gain > 0);
    });
  }
  return count;
}

ChannelScale Staircase::scale(const Line& line, const PossibleSums& sums) const {
  const double per_input = pitch() / spacing();
  ChannelScale best =
      channel_scale(line.gain * per_input, place_of(0) + (line.offset - thresholds_[0]) * per_input);
  int fewest = misplaced(best, line, sums);
  if (fewest == 0) return best;
  const std::size_t last = thresholds_.size() - 1;
  const double first_sum = midway(0, line, sums), last_sum = midway(last, line, sums);
  // Thresholds that fall between the same two sums need a line that passes them all within one unit.
  const double run = std::max(std::abs(last_sum - first_sum), sums.unit / 2.0);
  const double gain = std::copysign(std::min(std::max<double>(last, 1) * pitch() / run, 2.0), line.gain);
  for (const double nudge : {0.0, 0.25, -0.25, 0.5, -0.5, 1.0, -1.0}) {
    const double middle_sum = std::midpoint(first_sum, last_sum) + nudge * sums.unit;
    const ChannelScale tried =
        channel_scale(gain, std::midpoint(place_of(0), place_of(last)) - gain * middle_sum);
    if (const int count = misplaced(tried, line, sums); count < fewest)
      std::tie(best, fewest) = std::pair{tried, count};
  }
  return best;
}

std::optional<Staircase> staircase_of(const FloatNetwork& network, int index) {
  const Layer& layer = network.outline.layers[index];
  return layer.table && !layer.residual ? Staircase::of(activation_of(network, index)) : std::nullopt;
}

void place_thresholds(Network& network, int index, const Staircase& stairs, std::span<const Line> lines) {
  Layer& layer = network.layers[index];
  layer.relu = false;  // the table has it
  layer.table = stairs.table(layer.output);
  int misplaced = 0;
  for (const Line& line : lines) {
    const PossibleSums sums = possible_sums(network, layer, layer.scales.size());
    misplaced += stairs.misplaced(layer.scales.emplace_back(stairs.scale(line, sums)), line, sums);
  }
  if (misplaced == 0) return;
  network.notes.push_back(
      fmt::format("In layer {}, the output stage cannot place {} of the thresholds exactly, so a sum next "
                  "to one takes the next level.",
                  layer.name, misplaced));
}

std::optional<ByteRange> range_behind_staircase(const FloatNetwork& trained, const Network& network,
                                                int index, TensorId source) {
  const Layer& layer = network.layers[index];
  if (layer.kind != LayerKind::kConvolution || layer.residual || source == 0 ||
      !staircase_of(trained, source - 1))
    return std::nullopt;
  const float size =
      std::ranges::max(real_values(network.tensor(source),
                                   network.layers[source - 1].table.value_or(ActivationTable{}).entries),
                       {}, [](float level) { return std::abs(level); });
  const Affine& affine = trained.layers[index];
  float least = 0, most = 0;
  for (int out = 0; out < affine.weights.rows; ++out) {
    float reach = 0;
    for (const float weight : affine.weights.row(out)) reach += std::abs(weight * size);
    least = std::min(least, affine.bias[out] - reach);
    most = std::max(most, affine.bias[out] + reach);
  }
  const float step = (most - least) / 254;
  return step > 0 ? std::optional(ByteRange{step, static_cast<std::uint8_t>(std::ceil(-least / step))})
                  : std::nullopt;
}

}  // namespace hydrate
