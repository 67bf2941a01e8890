#include "model/training/torch/quantiser.hpp"

#include <torch/autograd.h>

#include <cmath>
#include <numbers>

namespace hydrate::training {
namespace {

constexpr int kLargestShift = 6;
// Logarithms are taken from this many octaves below a row's peak, among its typical weights. A change of
// theta 2 then leaves the layer's gain about as it is.
constexpr double kPivot = 2;
constexpr double kOctaves = kLargestShift + 0.5;  // a weight further below the peak is zero

Values largest_exponent(const Values& theta) { return (theta[0] + kPivot * theta[1]).detach().round(); }

struct Quantiser : torch::autograd::Function<Quantiser> {
  // It works in place where it can, since an LSTM's weights do not fit the processor's cache.
  static Values forward(torch::autograd::AutogradContext* context, const Values& weights, const Values& peaks,
                        const Values& theta) {
    const double pivot_share = std::exp2(-kPivot);
    const Values pivots = peaks * pivot_share;
    Values signs = weights / pivots;
    Values octaves = signs.abs().clamp_min_(std::exp2(kPivot - kOctaves) / 2).log2_();
    signs = torch::hardshrink(signs, std::exp2(kPivot - kOctaves)).sign_();
    const Values least = largest_exponent(theta) - kLargestShift;
    Values rounded = torch::addcmul(theta[0], octaves, theta[1]).round_();
    rounded.clamp_(least.item(), (least + kLargestShift).item()).mul_(std::numbers::ln2).exp_();
    rounded.mul_(signs).mul_(pivots);
    context->save_for_backward({rounded, octaves});
    return rounded;
  }

  static torch::autograd::tensor_list backward(torch::autograd::AutogradContext* context,
                                               torch::autograd::tensor_list gradients) {
    const auto saved = context->get_saved_variables();
    const Values by_exponent = (gradients[0] * saved[0]).flatten();
    const Values by_theta = torch::stack({by_exponent.sum(), by_exponent.dot(saved[1].flatten())});
    return {gradients[0], Values(), by_theta * std::numbers::ln2};
  }
};

}  // namespace

Values new_theta(torch::Device device) { return torch::tensor({0.0F, 1.0F}, device).requires_grad_(); }

Values row_peaks(const Values& weights) {
  constexpr double kLeast = 1e-12;  // of a row of zeros
  return torch::maximum(weights.detach().amax(1, true), -weights.detach().amin(1, true)).clamp_min(kLeast);
}

Values quantised(const Values& weights, const Values& peaks, const Values& theta) {
  return Quantiser::apply(weights, peaks, theta);
}

Values row_units(const Values& peaks, const Values& theta) {
  return peaks * torch::exp2(largest_exponent(theta) - kLargestShift - kPivot);
}

// M - m is theta 2 times the octaves that the weights span, and 2^bits is twice the levels.
Values bit_loss(const Values& theta) { return 2 * (kOctaves * theta[1] + 1); }

void limit_theta(const Values& theta) { theta.detach()[1].clamp_(0, 1); }

TrainedLayer trained_layer(const Values& integers, const Values& gains, const Values& offsets,
                           const Values& theta) {
  return {values_of<std::int8_t>(integers.round()), values_of<double>(gains), values_of<double>(offsets),
          theta[0].item<double>(), theta[1].item<double>()};
}

}  // namespace hydrate::training
