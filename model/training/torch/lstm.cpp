#include "model/training/torch/lstm.hpp"

#include <cmath>

namespace hydrate::training {

TorchLstm::TorchLstm(int hidden, InputScaling scaling, const Start& start)
    : theta(new_theta(scaling.centre.device())), scaling_(std::move(scaling)) {
  const double reach = start.reach / std::sqrt(hidden);
  // Drawn on the processor, so that a seed gives the same start on any device.
  const auto draw = [&](std::int64_t columns) {
    return torch::empty({kGates * hidden, columns})
        .uniform_(-reach, reach)
        .to(theta.device())
        .requires_grad_();
  };
  by_input_ = draw(scaling_.centre.numel());
  by_hidden_ = draw(hidden);
  bias_ = torch::zeros({kGates * hidden}, theta.device());
  bias_.chunk(kGates)[1].fill_(start.forget_bias);
  bias_.requires_grad_();
}

TorchLstm::Weights TorchLstm::weights(Role role) const {
  const Values by_input = by_input_ * (scaling_.gains / kHiddenStep);
  if (role == Role::kTeacher) return {by_input, by_hidden_};
  const Values peaks = torch::maximum(row_peaks(by_input), row_peaks(by_hidden_));
  return {quantised(by_input, peaks, theta), quantised(by_hidden_, peaks, theta), peaks};
}

Values TorchLstm::run(const Values& inputs, Role role, const Values& mask) const {
  const auto [by_input, by_hidden, peaks] = weights(role);
  std::vector<Values> hidden;
  Values cell;
  for (const Values& projected :
       torch::linear((inputs - scaling_.centre) * (mask * kHiddenStep), by_input, bias_).unbind()) {
    const std::vector<Values> gates =
        (hidden.empty() ? projected : torch::addmm(projected, hidden.back(), by_hidden.t())).chunk(kGates, 1);
    const Values added = gates[0].sigmoid() * gates[2].tanh();
    cell = hidden.empty() ? added : torch::addcmul(added, gates[1].sigmoid(), cell);
    hidden.push_back(gates[3].sigmoid() * cell.tanh());
  }
  return torch::stack(hidden) / kHiddenStep + kHiddenZeroPoint;
}

TrainedLayer TorchLstm::trained() const {
  const auto [by_input, by_hidden, peaks] = weights(Role::kStudent);
  const Values units = row_units(peaks, theta);
  const Values integers = torch::cat({by_input, by_hidden}, 1).div(units).round();
  const Values zeros = torch::constant_pad_nd(scaling_.centre, {0, by_hidden.size(1)}, kHiddenZeroPoint);
  const Values gains = (units.flatten() * kHiddenStep).to(torch::kDouble);
  const Values offsets = bias_ - gains * integers.to(torch::kDouble).mv(zeros.to(torch::kDouble));

  const Values steps = tensor_of(std::vector(kGateStep.begin(), kGateStep.end()), theta.device());
  const auto by_unit = [](const Values& rows) {
    return rows.view({kGates, rows.size(0) / kGates, -1}).transpose(0, 1);
  };
  return trained_layer(by_unit(integers), by_unit(gains).squeeze(2) / steps,
                       by_unit(offsets).squeeze(2) / steps, theta);
}

Values tracked_ranges(const Trackers& trackers, const Values& features, Role role) {
  // The hardware's tanh takes its argument in steps.
  const auto squashed = [&](const Values& value) {
    constexpr double kStep = kGateStep[2];
    return (role == Role::kTeacher ? value : value + ((value / kStep).round() * kStep - value).detach())
        .tanh();
  };
  const torch::Device device = features.device();
  const Values rising =
      (features.index_select(2, tensor_of(trackers.features, device)) - tensor_of(trackers.floors, device)) *
      std::ldexp(kHiddenStep, trackers.shift);
  const Values targets = torch::stack({rising, Trackers::kCeiling - rising}, 1);
  Values cell = torch::zeros_like(targets[0]), hidden = cell;
  std::vector<Values> ranges;
  for (const Values& target : targets.unbind()) {
    const Values ahead = target - hidden;
    cell = cell + (Trackers::kGateSlope * ahead).sigmoid() * squashed(Trackers::kCandidateSlope * ahead);
    hidden = squashed(cell);
    ranges.push_back(hidden.sum(0));
  }
  return torch::stack(ranges) / kHiddenStep + 2 * kHiddenZeroPoint;
}

}  // namespace hydrate::training
