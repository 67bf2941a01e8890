#include "model/compiler/parameter_layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "model/compiler/sparse_weights.hpp"
#include "model/design/buffer_shape.hpp"
#include "model/network/weight_packing.hpp"

namespace hydrate {
namespace {

void put_weights(LaneType type, bool sparse, std::span<const std::int8_t> weights, ByteSpan to) {
  if (sparse) return pack_sparse_weights(weights, to);
  if (shifts(type)) return pack_weights(weights, to.first(weights.size() / 2));
  if (type == LaneType::kInt8) {
    std::ranges::copy(weights, to.begin());
    return;
  }
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const float weight = weights[index];
    std::memcpy(&to[index * sizeof weight], &weight, sizeof weight);
  }
}

void take_vector(LaneType type, bool sparse, ByteView from, std::span<std::int8_t> weights) {
  if (sparse) return unpack_sparse_weights(from, weights);
  if (shifts(type)) return unpack_weights(from.first(weights.size() / 2), weights);
  std::memcpy(weights.data(), from.data(), weights.size());
}

void take_vector(LaneType /*type*/, bool /*sparse*/, ByteView from, std::span<float> weights) {
  std::memcpy(weights.data(), from.data(), weights.size_bytes());
}

}  // namespace

ParameterLayout::ParameterLayout(const Design& design, int units, int lanes, std::int64_t outputs,
                                 std::int64_t rows_per_group, std::vector<WeightRun> runs, bool sparse)
    : lane_type_(design.lane.type),
      sparse_(sparse),
      weight_bits_(sparse ? design.nnpe_weight_bits() : design.weight_bits()),
      bus_bytes_(design.bus_bytes()),
      units_(units),
      lanes_(lanes),
      outputs_(outputs),
      rows_per_group_(rows_per_group),
      runs_(std::move(runs)),
      weight_pitch_(row_pitch(units * lanes * weight_bits_ / 8, bus_bytes_)),
      scale_pitch_(row_pitch(units * kScaleBytes, bus_bytes_)) {}

Tiles ParameterLayout::tiles(Address address, std::int64_t groups_per_tile) const {
  Tiles tiles{.address = address, .groups = std::min(groups_per_tile, groups())};
  tiles.count = ceil_div(groups(), tiles.groups);
  tiles.scale_beats = ceil_div(tiles.groups * scale_pitch_, bus_bytes_);
  const auto beats = [&](std::int64_t held) {
    return tiles.scale_beats + ceil_div(held * rows_per_group_ * weight_pitch_, bus_bytes_);
  };
  tiles.beats = beats(tiles.groups);
  tiles.last_beats = beats(groups() - (tiles.count - 1) * tiles.groups);
  return tiles;
}

std::int64_t ParameterLayout::bytes(const Tiles& tiles) const {
  return ((tiles.count - 1) * tiles.beats + tiles.last_beats) * bus_bytes_;
}

// Whether the last group of the last tile, and of the tile before it, ends within this many bytes.
bool ParameterLayout::within(const Tiles& tiles, std::int64_t bytes) const {
  if (tiles.groups == 0) return false;
  const auto end_of = [&](std::int64_t group) {
    const std::int64_t held = group % tiles.groups + 1;
    return group / tiles.groups * tiles.beats * bus_bytes_ +
           std::max(held * scale_pitch_,
                    tiles.scale_beats * bus_bytes_ + held * rows_per_group_ * weight_pitch_);
  };
  const std::int64_t last = groups() - 1;
  return std::max(end_of(last), end_of(std::max<std::int64_t>(0, last - last % tiles.groups - 1))) <= bytes;
}

std::int64_t ParameterLayout::length() const {
  return std::transform_reduce(runs_.begin(), runs_.end(), std::int64_t{0}, std::plus{},
                               [](const WeightRun& run) { return run.length; });
}

std::int64_t ParameterLayout::scale_offset(const Tiles& tiles, std::int64_t output) const {
  const auto [tile, group] = std::div(output / units_, tiles.groups);
  return tile * tiles.beats * bus_bytes_ + group * scale_pitch_ + output % units_ * kScaleBytes;
}

std::int64_t ParameterLayout::weight_offset(const Tiles& tiles, std::int64_t output) const {
  const auto [tile, group] = std::div(output / units_, tiles.groups);
  return (tile * tiles.beats + tiles.scale_beats) * bus_bytes_ + group * rows_per_group_ * weight_pitch_ +
         output % units_ * lanes_ * weight_bits_ / 8;
}

// An offset lane adds 255 times a negative weight's size, so in memory the bias is that much lower.
std::int32_t ParameterLayout::rebiased(std::int32_t bias, std::span<const std::int8_t> weights,
                                       int sign) const {
  if (lane_type_ != LaneType::kOffset) return bias;
  std::int64_t sizes = 0;
  for (const std::int8_t weight : weights) sizes -= std::min<int>(weight, 0);
  return static_cast<std::int32_t>(bias + sizes * 255 * sign);
}

Bytes ParameterLayout::pack(const Tiles& tiles, std::span<const std::int8_t> weights,
                            std::span<const ChannelScale> scales, std::int64_t pitch) const {
  Bytes packed(bytes(tiles));
  std::vector<std::int8_t> vectors(rows_per_group_ * lanes_);
  if (pitch == 0) pitch = length();
  for (std::int64_t output = 0; output < outputs_; ++output) {
    const std::int8_t* next = &weights[output * pitch];
    for (const auto [place, count] : runs_)
      std::copy_n(std::exchange(next, next + count), count, vectors.data() + place);
    const ByteSpan rows = std::span(packed).subspan(weight_offset(tiles, output));
    for (std::int64_t row = 0; row < rows_per_group_; ++row)
      put_weights(lane_type_, sparse_, std::span(vectors).subspan(row * lanes_, lanes_),
                  rows.subspan(row * weight_pitch_));

    std::uint8_t* scale = &packed[scale_offset(tiles, output)];
    const std::int32_t bias = rebiased(scales[output].bias, vectors, -1);
    std::memcpy(scale, &bias, 4);
    std::memcpy(scale + 4, &scales[output].multiplier, 2);
    scale[6] = scales[output].shift;
  }
  return packed;
}

void ParameterLayout::keep_half_of_lanes(std::span<std::int8_t> weights, int half) const {
  for (auto weight = weights.begin(); weight != weights.end();) {
    for (const auto [place, count] : runs_) {
      for (std::int64_t lane = place; lane < place + count; ++lane, ++weight) {
        if (lane / 2 % 2 != half) *weight = 0;
      }
    }
  }
}

template <typename Weight>
void ParameterLayout::take_weights(const Tiles& tiles, ByteView bytes, std::vector<Weight>& weights) const {
  weights.reserve(outputs_ * length());
  std::vector<Weight> vectors(rows_per_group_ * lanes_);
  for (std::int64_t output = 0; output < outputs_; ++output) {
    const ByteView rows = bytes.subspan(weight_offset(tiles, output));
    for (std::int64_t row = 0; row < rows_per_group_; ++row)
      take_vector(lane_type_, sparse_, rows.subspan(row * weight_pitch_),
                  std::span(vectors).subspan(row * lanes_, lanes_));
    for (const auto [place, count] : runs_)
      weights.insert(weights.end(), vectors.begin() + place, vectors.begin() + place + count);
  }
}

ScaledWeights ParameterLayout::unpack(const Tiles& tiles, ByteView bytes) const {
  // A descriptor that is not the compiler's may give any tiles.
  if (!within(tiles, std::ssize(bytes))) {
    throw std::invalid_argument("the tiles do not suit the matrix");
  }
  ScaledWeights matrix;
  lane_type_ == LaneType::kFp32 ? take_weights(tiles, bytes, matrix.float_weights)
                                : take_weights(tiles, bytes, matrix.weights);
  const std::int64_t each = std::ssize(matrix.weights) / outputs_;
  for (std::int64_t output = 0; output < outputs_; ++output) {
    const std::uint8_t* stored = &bytes[scale_offset(tiles, output)];
    ChannelScale& scale = matrix.scales.emplace_back();
    std::memcpy(&scale.bias, stored, 4);
    std::memcpy(&scale.multiplier, stored + 4, 2);
    scale.shift = stored[6] & 31;
    scale.bias = rebiased(scale.bias, std::span(matrix.weights).subspan(output * each, each), 1);
  }
  return matrix;
}

}  // namespace hydrate
