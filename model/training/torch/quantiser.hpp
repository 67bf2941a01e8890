// The paper's equations 2 to 4.
#pragma once

#include <torch/types.h>

#include <vector>

#include "model/training/job.hpp"

namespace hydrate::training {

using Values = torch::Tensor;  // a hydrate::Tensor is only a shape and a range

// A layer's two numbers: theta 1 and theta 2. They begin as plain rounding to powers of two.
Values new_theta(torch::Device device);

// The largest size in each row.
Values row_peaks(const Values& weights);

// Each row's weights become one factor times 0, +-1, +-2, ... +-64, by their size beside the row's peak. The
// gradient passes straight through to the weights, and through the rounding to theta.
Values quantised(const Values& weights, const Values& peaks, const Values& theta);

// That factor.
Values row_units(const Values& peaks, const Values& theta);

// 2^bits, without its roundings.
Values bit_loss(const Values& theta);

// Keeps the exponents within the hardware's seven.
void limit_theta(const Values& theta);

// `integers` are the hardware's weights, with a row for each of the gains and offsets.
TrainedLayer trained_layer(const Values& integers, const Values& gains, const Values& offsets,
                           const Values& theta);

template <typename Value>
std::vector<Value> values_of(const Values& tensor) {
  const Values plain = tensor.detach().to(torch::kCPU, c10::CppTypeToScalarType<Value>::value).contiguous();
  return {plain.data_ptr<Value>(), plain.data_ptr<Value>() + plain.numel()};
}

template <typename Value>
Values tensor_of(const std::vector<Value>& values, torch::Device device) {
  const auto count = static_cast<std::int64_t>(values.size());
  return torch::from_blob(const_cast<Value*>(values.data()), {count}, c10::CppTypeToScalarType<Value>::value)
      .to(device, /*non_blocking=*/false, /*copy=*/true);
}

}  // namespace hydrate::training
