// Zero points for seeded tensors. They vary, so that a mistake in using one changes the values.
#pragma once

#include <vector>

#include "model/network/network.hpp"
#include "model/network/seeding.hpp"

namespace hydrate::seeding {

class Ranges {
 public:
  // Gives the frame its range and colours.
  explicit Ranges(Network& network);

  // Gives a layer's output the range of the tensors tied to it, or else this step and a zero point that
  // leaves room for the negative values of them all.
  void choose(TensorId id, double step, Random& random);

  // Whether a layer's output may have its input's zero point, and that is a low one.
  bool may_stay_low(TensorId id) const;

 private:
  Network& network_;
  std::vector<TensorId> owners_;
  std::vector<int> lowest_zero_points_;  // by owner
};

}  // namespace hydrate::seeding
