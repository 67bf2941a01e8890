#pragma once

#include "model/training/torch/lstm.hpp"

namespace hydrate::training {

// From each frame's elements to [frame][pixel][channel].
Values convolve(const Values& input, const Geometry& geometry, const Values& weights, int groups = 1);
Values maxima(const Values& input, const Geometry& geometry);

// A network's layers, from its own weights. Values are in steps from their tensor's zero point. The ranges
// stay: the student rounds and clips to them, and the teacher does neither.
class TorchCnn {
 public:
  TorchCnn(const Job& job, torch::Device device);

  // From [frame][byte of tensor 0] to [frame][feature], both as bytes.
  Values run(const Values& frames, Role role) const;

  std::vector<Values> parameters() const;
  std::vector<Values> thetas() const;
  std::vector<TrainedLayer> trained() const;

 private:
  struct Part {
    Values weights, theta, kept;  // a weight of 1 is the hardware's 64
    Values gains, offsets;        // by channel, or for an average by pixel
    Values shifts;                // learnt changes to the offsets
    Values fixed;                 // a table, a constant, or the sources of a layer that moves values
  };

  Part part_of(const Layer& layer, bool is_pruned) const;
  Values weights(const Part& part, Role role) const;
  Values sums(std::size_t index, const std::vector<Values>& tensors, Role role) const;
  Values output(std::size_t index, const std::vector<Values>& tensors, Role role) const;

  const Network& network_;
  torch::Device device_;
  std::vector<Part> parts_;
};

}  // namespace hydrate::training
