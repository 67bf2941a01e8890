#pragma once

#include "model/training/torch/quantiser.hpp"

namespace hydrate::training {

enum class Role { kTeacher, kStudent };

// What a layer learns from: for each of its inputs, (byte - centre) x gain.
struct InputScaling {
  Values centre, gains;
};

struct Start {
  double reach = 1;  // of the weights, times the root of the layer's units
  double forget_bias = 1;
};

// One layer, from new weights.
class TorchLstm {
 public:
  TorchLstm(int hidden, InputScaling scaling, const Start& start);

  // From bytes to bytes, both [step][window][value]. `mask` scales the inputs about their centre.
  Values run(const Values& inputs, Role role, const Values& mask) const;

  std::vector<Values> parameters() const { return {by_input_, by_hidden_, bias_}; }
  TrainedLayer trained() const;

  Values theta;

 private:
  // For bytes in the hidden state's step, since in the hardware a row's two parts share a factor.
  struct Weights {
    Values by_input, by_hidden, peaks;
  };
  Weights weights(Role role) const;

  InputScaling scaling_;
  Values by_input_, by_hidden_, bias_;  // a block of rows for each gate
};

// The sum of the two bytes of each pair of trackers, [step][window][pair].
Values tracked_ranges(const Trackers& trackers, const Values& features, Role role);

}  // namespace hydrate::training
