// Makes an HD classifier from labelled samples, without gradients. docs/learning.md has the method.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/learning/features.hpp"

namespace hydrate {

struct EnrolSettings {
  int dimensions = 4096;
  int passes = 20;  // of retraining, at most; none leaves the paper's bundles
  std::uint32_t seed = 1;
};

struct Enrolment {
  Classifier classifier;
  int passes = 0;  // that it took
  // On the samples that it learnt from.
  double bundled_accuracy = 0;
  double accuracy = 0;
};

// Each class must have a sample.
Enrolment enrol(std::span<const Steps> inputs, const Labelling& labelling, const EnrolSettings& settings);

// Gives a network of rows without layers their width, and a range for each feature.
void fit_input(Network& network, std::span<const Sample> rows);

}  // namespace hydrate
