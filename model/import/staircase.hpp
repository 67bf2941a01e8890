// An activation of a few evenly spaced steps, such as a quantiser. A table can give it without any error,
// since the output stage then only has to put each sum on the right side of each threshold.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/import/ranges.hpp"
#include "model/import/weight_fit.hpp"

namespace hydrate {

// The raw sums that an output can have: multiples of `unit`, from `least` to `most`.
struct PossibleSums {
  std::int64_t unit = 1, least = 0, most = 0;
};

class Staircase {
 public:
  // Nothing for any other function, or if its levels are not those of a byte.
  static std::optional<Staircase> of(const std::function<float(float)>& activation);

  ByteRange output_range() const { return output_; }
  ActivationTable table(const Tensor& output) const;

  // For a line whose real value is the activation's input.
  ChannelScale scale(const Line& line, const PossibleSums& sums) const;

  // The thresholds beside which a possible sum gets the wrong level.
  int misplaced(const ChannelScale& scale, const Line& line, const PossibleSums& sums) const;

 private:
  double spacing() const;
  int pitch() const;
  int zero_point() const;
  double place_of(std::size_t threshold) const { return pitch() * (threshold + 1.0) - 0.5 - zero_point(); }
  double midway(std::size_t threshold, const Line& line, const PossibleSums& sums) const;

  std::vector<float> thresholds_;  // the least input of each level but the first
  std::vector<float> levels_;
  ByteRange output_;
};

// Of a convolution's or an average's table. A residual would put its sums between the possible ones.
std::optional<Staircase> staircase_of(const FloatNetwork& network, int index);

// Gives a layer, whose output has its range, the table and a scale for each line. Notes what it cannot place.
void place_thresholds(Network& network, int index, const Staircase& stairs, std::span<const Line> lines);

// Where a convolution reads the levels of a staircase, tensor `source`, its outputs have bounds that may be
// tighter than a guess with headroom. The network is quantised up to that convolution.
std::optional<ByteRange> range_behind_staircase(const FloatNetwork& trained, const Network& network,
                                                int index, TensorId source);

}  // namespace hydrate
