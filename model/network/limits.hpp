// Bounds on any network, whatever the design. They keep sums and sizes from overflowing.
#pragma once

#include <cstdint>

#include "model/kernels/arithmetic.hpp"

namespace hydrate::limits {

constexpr int kSide = 4096;  // of a tensor, in pixels; also bounds windows, strides and padding
constexpr int kChannels = 65535;
constexpr std::int64_t kTensorBytes = 1 << 28;
constexpr int kLayers = 4096;
constexpr std::int64_t kWeightsPerOutput = 0x7FFFFFFF / (255 * kLargestWeight);  // a sum fits 32 bits
constexpr std::int64_t kWeights = 1 << 30;
constexpr int kLstmLayers = 16;
constexpr int kLstmHidden = kChannels / kGates;
constexpr int kWindow = 1024;  // frames
constexpr int kDimensions = 1 << 17;
constexpr int kClasses = 65535;

}  // namespace hydrate::limits
