#pragma once

#include "model/import/checkpoint.hpp"
#include "model/import/float_network.hpp"

namespace hydrate {

// Reads a ResNet of basic or bottleneck blocks, under the tensor names of torchvision and timm or those of
// transformers. Any tensor that has no place in it is refused.
FloatNetwork read_resnet(const Checkpoint& checkpoint);

}  // namespace hydrate
