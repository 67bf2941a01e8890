// The loop of every training: shuffled batches, Adam with a rate that rises and falls, and a checkpoint.
#pragma once

#include <torch/optim/adam.h>

#include <memory>

#include "model/training/torch/quantiser.hpp"

namespace hydrate::training {

using Indices = std::span<const std::int64_t>;

class Descent {
 public:
  // Seeds LibTorch's generator, so it comes before the parameters. The plan must outlive it.
  Descent(const Plan& plan, std::int64_t examples, std::int64_t losses);

  struct Group {
    std::vector<Values> parameters;
    double rate = 1;  // times the settings'
  };

  // `add_gradients` gives a batch's losses, summed over its examples. `limit` follows each step.
  Effort run(const std::vector<Group>& groups,
             const std::function<Values(Indices batch, int epoch)>& add_gradients,
             const std::function<void()>& limit);

  const torch::Device device;

 private:
  std::int64_t step() const { return step_.item<std::int64_t>(); }
  void seed(std::int64_t turn) const;
  void take_step(const std::vector<Group>& groups, const std::function<Values(Indices, int)>& add_gradients);
  std::vector<Values> state() const;
  void save() const;
  void resume();

  const Plan& plan_;
  std::int64_t examples_, steps_an_epoch_, steps_;
  std::unique_ptr<torch::optim::Adam> adam_;
  std::vector<Values> batches_;  // of this epoch
  Values step_ = torch::zeros({}, torch::kLong), losses_;
};

// LibTorch's errors leave the component as standard ones.
void guarded(const std::function<void()>& work);

}  // namespace hydrate::training
