// Bounds on any network, whatever the design. They keep sums and sizes from overflowing.
#pragma once

#include <cstdint>

namespace hydrate::limits {

constexpr int kSide = 65535;   // of a tensor, in pixels; also bounds a window's reach, and so its padding
constexpr int kStride = 4095;  // and a dilation
constexpr int kChannels = (1 << 18) - 1;
constexpr std::int64_t kTensorBytes = 1 << 28;
constexpr int kLayers = 4096;
// Of an output's weights of one sign, or a pool's area, so that a sum fits 32 bits.
constexpr std::int64_t kWeightSum = 0x7FFFFFFF / 255;
constexpr std::int64_t kWeightsPerOutput = 1 << 19;
constexpr std::int64_t kWeights = 1 << 30;
constexpr std::int64_t kConstants = std::int64_t{1} << 31;
constexpr int kLstmLayers = 16;
constexpr int kLstmHidden = 16383;
constexpr int kForecasterWidth = 1024;  // its inputs, hidden units or outputs
constexpr int kWindow = 1024;           // frames
constexpr int kSpacing = 1024;
constexpr int kDimensions = 1 << 17;
constexpr int kClasses = 65535;

}  // namespace hydrate::limits
