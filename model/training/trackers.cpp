#include "model/training/trackers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace hydrate::training {
namespace {

// Each feature's standard deviation within a clip, summed over the clips.
std::vector<double> movement_of(std::span<const Steps> features) {
  std::vector<double> movement(features[0][0].size());
  for (const Steps& steps : features) {
    for (std::size_t i = 0; i < movement.size(); ++i) {
      double sum = 0, squares = 0;
      for (const Bytes& step : steps) {
        sum += step[i];
        squares += step[i] * step[i];
      }
      movement[i] += std::sqrt(squares * std::size(steps) - sum * sum) / std::size(steps);
    }
  }
  return movement;
}

// So that all but a hundredth of the values lie within a reach that the tanh does not flatten.
int shift_for(const std::array<std::int64_t, 256>& counts) {
  constexpr double kReach = 1.6, kShare = 0.99;
  constexpr int kMostShift = 3;  // beyond it, the input gate's gain would not fit the output stage
  double below = kShare * std::reduce(counts.begin(), counts.end());
  int top = 0;
  while ((below -= counts[top]) > 0) ++top;
  return std::min(kMostShift, std::ilogb(kReach / kHiddenStep / std::max(top, 1)));
}

// Its input gate opens where its feature has passed its hidden value, and its candidate is by how much.
void append_unit(TrainedLayer& layer, const LstmLayer& sizes, const Trackers& trackers, std::size_t pair,
                 int sign) {
  constexpr double kAlwaysOpen = 8;
  const auto unit = static_cast<std::int64_t>(layer.gains.size()) / kGates;
  const int by_hidden = kLargestWeight >> std::max(trackers.shift, 0);
  const int by_input = sign * (kLargestWeight >> std::max(-trackers.shift, 0));
  const double per_sum = kHiddenStep / by_hidden;
  const double start =
      per_sum * (by_hidden * kHiddenZeroPoint - by_input * static_cast<int>(trackers.floors[pair])) +
      (sign < 0 ? Trackers::kCeiling : 0);
  for (int gate = 0; const double slope : {Trackers::kGateSlope, 0.0, Trackers::kCandidateSlope, 0.0}) {
    layer.weights.resize(layer.weights.size() + sizes.inputs + sizes.hidden);
    const auto row = std::span(layer.weights).last(sizes.inputs + sizes.hidden);
    if (slope != 0) {
      row[trackers.features[pair]] = static_cast<std::int8_t>(by_input);
      row[sizes.inputs + unit] = static_cast<std::int8_t>(-by_hidden);
    }
    layer.gains.push_back(slope * per_sum / kGateStep[gate]);
    layer.offsets.push_back((slope != 0 ? slope * start : kAlwaysOpen) / kGateStep[gate]);
    ++gate;
  }
}

}  // namespace

Trackers choose_trackers(const Network& network, std::span<const Steps> features, double share) {
  const int hidden = network.lstm[0].hidden;
  const int pairs =
      std::min({static_cast<int>(share * hidden / 2), (hidden - 1) / 2, network.lstm[0].inputs});
  if (network.lstm.size() < 2 || network.window < 2 || pairs == 0) return {};
  const std::vector<double> movement = movement_of(features);
  Trackers trackers{std::vector<std::int64_t>(movement.size())};
  std::iota(trackers.features.begin(), trackers.features.end(), 0);
  std::ranges::stable_sort(trackers.features, std::greater(), [&](std::int64_t i) { return movement[i]; });
  trackers.features.resize(pairs);

  std::array<std::int64_t, 256> above_floors{};
  for (const std::int64_t i : trackers.features) {
    std::array<std::int64_t, 256> counts{};
    for (const Steps& steps : features) {
      for (const Bytes& step : steps) ++counts[step[i]];
    }
    const auto* const floor = std::ranges::find_if(counts, [](std::int64_t count) { return count > 0; });
    std::transform(floor, counts.cend(), above_floors.begin(), above_floors.begin(), std::plus());
    trackers.floors.push_back(static_cast<std::uint8_t>(floor - counts.begin()));
  }
  trackers.shift = shift_for(above_floors);
  return trackers;
}

void add_trackers(const Network& network, const Trackers& trackers, std::vector<TrainedLayer>& lstm) {
  const std::int64_t pairs = std::ssize(trackers.features);
  if (pairs == 0) return;
  const LstmLayer &first = network.lstm[0], &second = network.lstm[1];
  TrainedLayer whole{.theta1 = lstm[0].theta1, .theta2 = lstm[0].theta2};
  for (const int sign : {1, -1}) {
    for (std::int64_t pair = 0; pair < pairs; ++pair) append_unit(whole, first, trackers, pair, sign);
  }
  whole.gains.insert(whole.gains.end(), lstm[0].gains.begin(), lstm[0].gains.end());
  whole.offsets.insert(whole.offsets.end(), lstm[0].offsets.begin(), lstm[0].offsets.end());
  const std::int64_t learnt_row = first.inputs + first.hidden - 2 * pairs;
  for (auto row = lstm[0].weights.begin(); row != lstm[0].weights.end(); row += learnt_row) {
    whole.weights.insert(whole.weights.end(), row, row + first.inputs);
    whole.weights.resize(whole.weights.size() + 2 * pairs);
    whole.weights.insert(whole.weights.end(), row + first.inputs, row + learnt_row);
  }
  lstm[0] = std::move(whole);

  // Both of a pair take the weight of its range.
  std::vector<std::int8_t> weights;
  const std::int64_t second_row = second.inputs + second.hidden - pairs;
  for (auto row = lstm[1].weights.begin(); row != lstm[1].weights.end(); row += second_row) {
    weights.insert(weights.end(), row, row + pairs);
    weights.insert(weights.end(), row, row + second_row);
  }
  lstm[1].weights = std::move(weights);
}

}  // namespace hydrate::training
