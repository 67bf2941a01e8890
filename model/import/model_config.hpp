#pragma once

#include <array>

#include "model/import/checkpoint.hpp"

namespace hydrate {

// What a network expects of a picture: a square of `size` pixels, each colour as (value / 255 - mean) /
// spread. The defaults are those of torchvision's ImageNet networks.
struct InputFormat {
  int size = 224;
  std::array<double, 3> mean{0.485, 0.456, 0.406};
  std::array<double, 3> spread{0.229, 0.224, 0.225};
  bool is_assumed = true;  // the checkpoint gave no mean and spread
};

// Also refuses the variants that differ from a plain ResNet in nothing but their configuration.
InputFormat read_model_config(const Checkpoint& checkpoint);

}  // namespace hydrate
