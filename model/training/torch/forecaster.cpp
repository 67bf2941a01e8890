// A forecaster learns in floats, with its weights and cells kept within what fixed point holds.
#include "model/training/torch/descent.hpp"

namespace hydrate::training {
namespace {

constexpr double kSafeShare = 0.9;  // of the limit, beyond which a cell adds to the loss
constexpr double kRate = 2;

ForecastResult learn_forecaster(const ForecastJob& job) {
  Descent descent(job.plan, job.examples, 1);
  const Shape frame = job.network.frame.shape;
  const int hidden = job.network.forecaster.hidden, outputs = job.network.forecaster.outputs;
  const auto learnt = [&](torch::IntArrayRef shape) {
    return ((2 * torch::rand(shape) - 1) / std::sqrt(hidden)).to(descent.device).requires_grad_();
  };
  // LibTorch has all of one gate's rows together.
  const Values on_inputs = learnt({kGates * hidden, frame.channels}),
               on_state = learnt({kGates * hidden, hidden}), biases = learnt({kGates * hidden}),
               dense = learnt({outputs, hidden}), dense_biases = learnt({outputs});
  const std::vector<Values> parameters{on_inputs, on_state, biases, dense, dense_biases};

  const auto add_gradients = [&](Indices batch, int /*epoch*/) {
    const Values rows = tensor_of(job.batch(batch), descent.device).view({std::ssize(batch), -1});
    const Values inputs = rows.slice(1, 0, frame.elements()).reshape({-1, frame.height, frame.channels});
    const Values zeros = torch::zeros({1, std::ssize(batch), hidden}, descent.device);
    const auto [states, state, cells] =
        torch::lstm(inputs, {zeros, zeros}, {on_inputs, on_state, biases, torch::zeros_like(biases)},
                    /*has_biases=*/true, 1, 0, /*train=*/true, false, /*batch_first=*/true);
    const Values error =
        torch::mse_loss(torch::linear(state[0], dense, dense_biases), rows.slice(1, frame.elements()));
    (error + (cells.abs() - kSafeShare * job.limit).relu().square().mean()).backward();
    return error.detach() * std::ssize(batch);
  };
  ForecastResult result{job.network.forecaster, descent.run({{parameters, kRate}}, add_gradients, [&] {
                          for (const Values& each : parameters) each.detach().clamp_(-job.limit, job.limit);
                        })};
  const Values gates = torch::cat({on_inputs, on_state, biases.unsqueeze(1)}, 1);
  result.forecaster.gates = values_of<float>(gates.view({kGates, hidden, -1}).transpose(0, 1));
  result.forecaster.dense = values_of<float>(torch::cat({dense, dense_biases.unsqueeze(1)}, 1));
  return result;
}

}  // namespace
}  // namespace hydrate::training

void hydrate_learn_forecaster(const hydrate::training::ForecastJob& job,
                              hydrate::training::ForecastResult& result) {
  hydrate::training::guarded([&] { result = hydrate::training::learn_forecaster(job); });
}
