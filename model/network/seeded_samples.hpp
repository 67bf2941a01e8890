// Generated inputs, and what they have become in each tensor, as a network is seeded a layer at a time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/kernels/convolution.hpp"
#include "model/network/network.hpp"

namespace hydrate::seeding {

class Samples {
 public:
  // The frame must have its range and colours. Tensor `kept` outlasts the layers.
  Samples(const Network& network, std::optional<TensorId> kept);

  // Takes them through the next layer, which has its values, unless nothing reads its output.
  void pass_through(const Layer& layer, std::optional<Convolution>& kernel);

  // Each holds its tensors by TensorId. The measured ones are those that differ most from each other.
  const std::vector<std::vector<Bytes>>& all() const { return samples_; }
  std::vector<std::span<const Bytes>> measured() const;

  bool depends_on_input(TensorId id) const { return depends_on_input_[id]; }
  double root_mean_square(TensorId id) const;  // about the zero point, and at least one step

 private:
  const Network& network_;
  int measured_every_;
  std::vector<std::vector<Bytes>> samples_;
  std::vector<bool> depends_on_input_{true};
  std::vector<int> reads_left_;  // by tensor
};

}  // namespace hydrate::seeding
