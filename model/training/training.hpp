// Trains a video pipeline by gradients, and enrols its classes. docs/training.md has the method.
#pragma once

#include <optional>

#include "model/learning/enrolment.hpp"
#include "model/training/examples.hpp"

namespace hydrate::training {

struct Request {
  Settings settings;
  EnrolSettings enrolment;
  PhotoSize camera;
  std::optional<FloatCnn> teacher;  // otherwise the teacher too has the quantised CNN's features
};

struct LayerBits {
  std::string name;
  std::int64_t weights = 0;
  double theta1 = 0, theta2 = 1;
  int levels = 0;  // M - m + 1
  int bits = 0;    // the paper's equation 4
};

// The columns of the paper's Table 1, as shares of the clips.
struct Accuracies {
  double teacher = 0;  // these two by their linear classifier, in floats
  double student = 0;
  double hd = 0;  // bit-exact
};

struct Trained {
  Network network;
  Enrolment enrolment;
  std::vector<LayerBits> layers;  // that have learnt
  std::optional<Accuracies> accuracies;
  std::int64_t tracked = 0;  // features
  int epochs = 0;
  Result run;                // without its weights
  double feature_error = 0;  // of the student's CNN in floats, beside the bit-exact one: RMS, in steps
  std::filesystem::path checkpoint;  // to remove, once the network is safe

  double mean_bits() const;  // over the layers
};

// Refuses a network that it cannot train in that way.
void check_trainable(const Network& network, const Request& request);

// Both sets have the same classes, and the network has its spacing.
Trained train(const Network& network, const Material& material, const std::optional<Material>& check,
              const Request& request, const Progress& progress);

}  // namespace hydrate::training
