// Outlines: a network's sizes and connections, without values.
#pragma once

#include <vector>

#include "model/network/network.hpp"

namespace hydrate {

struct ResNetShape {
  int height = 224;
  int width = 224;
  int stem_channels = 64;
  std::vector<int> blocks;  // in each stage
  std::vector<int> widths;  // of each stage's 3x3 convolutions; a bottleneck puts out four times as many
  bool bottleneck = true;
  bool stride_in_3x3 = true;  // ResNet v1.5; v1 strides in a bottleneck's first convolution
};

// The frame and the layers, under torchvision's names. A block's downsampling comes just before its last
// convolution, which takes the residual and the ReLU, so at most three tensors are alive at once.
Network resnet_outline(const ResNetShape& shape);

// Sets the sizes of the LSTM and the classifier, and drops any values that they had.
void add_head_outline(Network& network, const std::vector<int>& lstm_hidden, int window, int dimensions,
                      int classes);

}  // namespace hydrate
