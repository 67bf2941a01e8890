#pragma once

#include <span>

#include "model/base/progress.hpp"
#include "model/import/float_network.hpp"
#include "model/import/labels.hpp"

namespace hydrate {

// Shares of the images, from 0 to 1.
struct Accuracy {
  int images = 0;
  double float_top1 = 0;
  double quantised_top1 = 0;
  double agreement = 0;  // both networks pick the same class
};

// Puts both networks' features through the trained network's own classifier layer.
Accuracy measure_accuracy(const FloatNetwork& trained, const Network& quantised,
                          std::span<const LabelledImage> images, const Progress& progress);

// The values that a tensor's bytes stand for.
std::vector<float> real_values(const Tensor& tensor, ByteView bytes);

}  // namespace hydrate
