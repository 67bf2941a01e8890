// How a weight matrix lies in memory. It is cut into tiles, each of which fills one slot of a parameter
// buffer: first the scales of the tile's groups, then their weights. A group is an output channel for
// each unit, and a row of weights is a vector for each unit.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/design/design.hpp"
#include "model/interface/descriptor.hpp"
#include "model/kernels/arithmetic.hpp"

namespace hydrate {

constexpr int kScaleBytes = 8;

struct ScaledWeights {
  std::vector<std::int8_t> weights;
  std::vector<ChannelScale> scales;
  std::vector<float> float_weights;  // in place of `weights`, for fp32 lanes
};

// Adjacent weights of one output, and the first one's lane, counted on through the output's vectors.
struct WeightRun {
  std::int64_t place = 0;
  std::int64_t length = 0;
};

class ParameterLayout {
 public:
  // `runs` take an output's weights in their order. All other lanes get zeros. A `sparse` layout keeps two of
  // each four lanes.
  ParameterLayout(const Design& design, int units, int lanes, std::int64_t outputs,
                  std::int64_t rows_per_group, std::vector<WeightRun> runs, bool sparse = false);

  LaneType lane_type() const { return lane_type_; }
  int lanes() const { return lanes_; }
  std::int64_t groups() const { return ceil_div(outputs_, units_); }
  std::int64_t rows_per_group() const { return rows_per_group_; }
  std::int64_t weight_pitch() const { return weight_pitch_; }
  std::int64_t scale_pitch() const { return scale_pitch_; }

  Tiles tiles(Address address, std::int64_t groups_per_tile) const;
  Tiles whole() const { return tiles(0, groups()); }
  std::int64_t bytes(const Tiles& tiles) const;

  // `pitch` leads from one output's weights to the next one's, where they are not adjacent.
  Bytes pack(const Tiles& tiles, std::span<const std::int8_t> weights, std::span<const ChannelScale> scales,
             std::int64_t pitch = 0) const;
  void keep_half_of_lanes(std::span<std::int8_t> weights, int half) const;
  ScaledWeights unpack(const Tiles& tiles, ByteView bytes) const;

 private:
  bool within(const Tiles& tiles, std::int64_t bytes) const;
  std::int64_t length() const;
  std::int64_t scale_offset(const Tiles& tiles, std::int64_t output) const;
  std::int64_t weight_offset(const Tiles& tiles, std::int64_t output) const;
  std::int32_t rebiased(std::int32_t bias, std::span<const std::int8_t> weights, int sign) const;
  template <typename Weight>
  void take_weights(const Tiles& tiles, ByteView bytes, std::vector<Weight>& weights) const;

  LaneType lane_type_;
  bool sparse_;
  int weight_bits_;
  int bus_bytes_;
  int units_;
  int lanes_;
  std::int64_t outputs_;
  std::int64_t rows_per_group_;
  std::vector<WeightRun> runs_;
  std::int64_t weight_pitch_;
  std::int64_t scale_pitch_;
};

}  // namespace hydrate
