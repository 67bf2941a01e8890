#include "model/compiler/stage_lowering.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "model/base/error.hpp"
#include "model/network/forecast.hpp"
#include "model/network/low_bits.hpp"

namespace hydrate {
namespace {

[[noreturn]] void refuse_layer(const Design& design, const Network& network, const StreamStage& stage,
                               const std::string& cause) {
  refuse("network '{}' does not suit the stream of design '{}': {} {}", network.name, design.name, stage.name,
         cause);
}

bool pads(const StreamStage& stage) {
  const Window& window = stage.window;
  return window.pad_top + window.pad_left > 0 ||
         (stage.output.height - 1) * window.stride_y + window.height > stage.input.height ||
         (stage.output.width - 1) * window.stride_x + window.width > stage.input.width;
}

std::set<int> possible_bytes(const Network& network, TensorId id) {
  const Layer* layer = id > 0 ? &network.layers[id - 1] : nullptr;
  if (layer && layer->keeps_range()) {
    std::set<int> bytes = possible_bytes(network, layer->input);
    const auto& [rows, columns, channels] = layer->sources;
    for (const auto* sources : {&rows, &columns, &channels}) {
      if (std::ranges::count(*sources, Sources::kPadding) > 0) bytes.insert(layer->output.zero_point);
    }
    return bytes;
  }
  std::set<int> bytes;
  for (int byte = layer ? network.output_stage(*layer).lowest : 0; byte < 256; ++byte)
    bytes.insert(layer && layer->table ? layer->table->entries[byte] : byte);
  return bytes;
}

class Lowering {
 public:
  Lowering(const Design& design, const Network& network, std::size_t index)
      : design_(design),
        network_(network),
        index_(index),
        stage_(design.stream.stages[index]),
        sizes_{design, stage_},
        layer_(network.layers[stage_.layer]),
        row_(std::int64_t{sizes_.taps()} * sizes_.operands()),
        levels_(input_levels(design, network, index)) {}

  LoweredStage lower() && {
    parameters_.weights.assign(layer_.weights.begin(), layer_.weights.end());
    units_.assign(stage_.output.channels, 1);
    if (has_signs(design_.lane.type)) factor_weights();
    if (shifts(design_.lane.type) && layer_.wide_weights)
      fail("has weights of eight bits, which need int8 or Booth lanes");
    if (stage_.ending == Ending::kThresholds) make_levels_rise();
    if (pads(stage_)) parameters_.pad_level = levels_.of(network_.tensor(layer_.input).zero_point);
    map_sums();
    if (stage_.ending == Ending::kThresholds) place_thresholds();
    if (stage_.ending == Ending::kScaled) take_scales();
    return {std::move(parameters_), std::move(sums_)};
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { refuse_layer(design_, network_, stage_, cause); }

  std::span<const std::int8_t> own_row(int output) const {
    return std::span(layer_.weights).subspan(output * row_, row_);
  }
  std::span<std::int32_t> codes(int output) {
    return std::span(parameters_.weights).subspan(output * row_, row_);
  }

  static int largest(std::span<const std::int8_t> weights) {
    return std::abs(std::ranges::max(weights, {}, [](int weight) { return std::abs(weight); }));
  }

  bool factors_hold() const {
    for (std::int64_t index = 0; index < std::ssize(layer_.weights); ++index) {
      if (units_[index / row_] * parameters_.scaled_weight(sizes_, index) != layer_.weights[index])
        return false;
    }
    return true;
  }

  // A weight is a sign or zero, times a size that is its output's or its taps'.
  void factor_weights() {
    for (std::int32_t& weight : parameters_.weights) weight = std::clamp(weight, -1, 1);
    if (design_.lane.type == LaneType::kBinary && std::ranges::count(parameters_.weights, 0) > 0)
      fail("has weights of zero, which binary lanes lack");
    parameters_.tap_scales.assign(stage_.tap_scales, 1);
    for (int output = 0; int& unit : units_) unit = std::max(1, largest(own_row(output++)));
    if (factors_hold()) return;
    std::ranges::fill(units_, 1);
    const std::int64_t run = row_ / std::max(1, stage_.tap_scales);
    for (std::int64_t first = 0; first < std::ssize(layer_.weights) && stage_.tap_scales > 0; first += run) {
      std::uint8_t& scale = parameters_.tap_scales[first % row_ / run];
      scale = std::max<int>(scale, largest(std::span(layer_.weights).subspan(first, run)));
    }
    if (!factors_hold()) {
      fail(fmt::format("has weights of more sizes than {} lanes with stream.scales = \"{}\" can hold",
                       design_.lane_name(), kScaleSpanNames.at(static_cast<int>(design_.stream.scales))));
    }
  }

  // Where an output falls with its sum, its weights are negated.
  void make_levels_rise() {
    const Bytes entries = layer_.table.value_or(ActivationTable{}).entries;
    const bool table_falls = !std::ranges::is_sorted(entries);
    if (table_falls && !std::ranges::is_sorted(entries, std::greater{}))
      fail("has an activation that both rises and falls, which no thresholds can give");
    for (int output = 0; output < stage_.output.channels; ++output) {
      if ((layer_.scales[output].multiplier < 0) == table_falls) continue;
      units_[output] = -units_[output];
      for (std::int32_t& weight : codes(output)) weight = -weight;
    }
  }

  void map_sums() {
    excess_ = parameters_.excess(sizes_);
    for (int output = 0; output < stage_.output.channels; ++output) {
      const std::int64_t gain = std::int64_t{levels_.step} * units_[output];
      const std::int64_t weights =
          std::reduce(own_row(output).begin(), own_row(output).end(), std::int64_t{0});
      sums_.push_back({gain, levels_.base * weights - gain * excess_[output]});
    }
  }

  // The least and the most that a unit can sum up, from bytes that exist.
  std::pair<std::int64_t, std::int64_t> reach(int output) const {
    const int top = std::min((1 << stage_.input_bits) - 1, levels_.of(255));
    std::int64_t least = excess_[output], most = least;
    for (std::int64_t index = output * row_; index < (output + 1) * row_; ++index) {
      const std::int32_t weight = parameters_.scaled_weight(sizes_, index);
      (weight < 0 ? least : most) += top * weight;
    }
    for (const std::int64_t sum : {least, most}) {
      if (!std::in_range<std::int32_t>(std::int64_t{sums_[output](sum)} + layer_.scales[output].bias))
        fail("has a bias that can overflow its sum");
    }
    return {least, most};
  }

  void place_thresholds() {
    const Levels levels = input_levels(design_, network_, index_ + 1);
    for (int output = 0; output < stage_.output.channels; ++output) {
      auto [low, most] = reach(output);
      for (int level = 1; level <= sizes_.thresholds(); ++level) {
        for (std::int64_t high = most + 1; low < high;) {
          const std::int64_t middle = std::midpoint(low, high);
          const bool reaches =
              levels.of(byte_of_sum(network_, layer_, output, sums_[output](middle))) >= level;
          (reaches ? high : low) = reaches ? middle : middle + 1;
        }
        parameters_.thresholds.push_back(static_cast<std::int32_t>(low));
      }
    }
  }

  // A gain of a power of two comes off the output stage's shift.
  void take_scales() {
    const auto fail_for_thresholds = [&](const char* cause) {
      fail(fmt::format("has {}, which needs thresholds: stream.activation_bits of at most {}", cause,
                       kMostThresholdBits));
    };
    input_levels(design_, network_, index_ + 1);  // refuses too many
    parameters_.stage = network_.output_stage(layer_);
    if (const auto& table = layer_.table) {
      parameters_.highest = table->entries.back();
      for (int byte = parameters_.stage.lowest; byte < 256; ++byte) {
        if (table->entries[byte] != std::min<int>(byte, parameters_.highest))
          fail_for_thresholds("a table that does more than clip");
      }
    }
    for (int output = 0; const auto [bias, multiplier, shift] : layer_.scales) {
      reach(output);
      const auto [gain, offset] = sums_[output++];
      const int doublings = std::countr_zero<std::uint64_t>(gain);
      if (gain != std::int64_t{1} << doublings || doublings > shift)
        fail_for_thresholds("weights or inputs in coarse steps");
      parameters_.scales.push_back({static_cast<std::int32_t>((offset + bias) >> doublings), multiplier,
                                    static_cast<std::uint8_t>(shift - doublings)});
    }
  }

  const Design& design_;
  const Network& network_;
  std::size_t index_;
  const StreamStage& stage_;
  StageSizes sizes_;
  const Layer& layer_;
  std::int64_t row_;
  Levels levels_;
  StageParameters parameters_;
  std::vector<int> units_;  // for each output, what a weight's code is multiplied by
  std::vector<std::int64_t> excess_;
  std::vector<SumMap> sums_;
};

}  // namespace

// A pool hands its levels on, so they are chosen for the next stage that has weights.
Levels input_levels(const Design& design, const Network& network, std::size_t index) {
  while (design.stream.stages[index].ending == Ending::kMaxima) ++index;
  const StreamStage& stage = design.stream.stages[index];
  const TensorId id = network.layers[stage.layer].input;
  std::set<int> bytes = possible_bytes(network, id);
  if (pads(stage)) bytes.insert(network.tensor(id).zero_point);
  Levels levels;
  if (stage.input_bits <= (index == 0 ? 7 : kMostThresholdBits)) {
    levels = {*bytes.begin(), 0};
    for (const int byte : bytes) levels.step = std::gcd(levels.step, byte - levels.base);
    levels.step = std::max(levels.step, 1);
  }
  if (const int needed = std::bit_width<unsigned>(levels.of(*bytes.rbegin())); needed > stage.input_bits) {
    refuse_layer(design, network, stage,
                 fmt::format("takes inputs that need stream.{}_bits of {}, and the design has {}",
                             index == 0 ? "input" : "activation", needed, stage.input_bits));
  }
  return levels;
}

LoweredStage lower_stage(const Design& design, const Network& network, std::size_t index) {
  if (!network.forecasts()) return Lowering(design, network, index).lower();
  const FixedFormat format = fixed_format(design);
  const Floats& weights = index == 0 ? network.forecaster.gates : network.forecaster.dense;
  return {{.weights = fixed_weights(network, weights, format), .tanh = format.tanh_table()}};
}

std::uint8_t byte_of_sum(const Network& network, const Layer& layer, int output, std::int32_t sum) {
  const std::uint8_t byte = requantise(sum, layer.scales[output], network.output_stage(layer));
  return layer.table ? layer.table->entries[byte] : byte;
}

}  // namespace hydrate
