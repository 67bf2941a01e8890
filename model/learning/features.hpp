// Samples on their way through a network, by the bit-exact kernels.
#pragma once

#include <string>
#include <vector>

#include "model/learning/material.hpp"

namespace hydrate {

// One sample's values at each step of each of its windows. Without an LSTM it has one step.
using Steps = std::vector<Bytes>;

// It changes with all that the features depend on.
std::string digest_of_cnn(const Network& network);

// The size to which the network's pictures are scaled: a video pipeline's come from the camera.
PhotoSize picture_size(const Network& network, PhotoSize camera);

// What turns a picture into features, and a name for it in the cache; without one, nothing is kept.
struct FeatureMaker {
  std::string digest;
  std::function<Bytes(const Picture&)> make;
};
std::vector<Steps> clip_features(const Network& network, std::span<const Clip> clips, PhotoSize size,
                                 double noise, const FeatureMaker& maker, const Progress& progress);

enum class Caching { kKept, kNone };

// The last tensor. `noise` is the standard deviation of each colour or input byte, in steps.
std::vector<Steps> features_of(const Network& network, const Material& material, PhotoSize camera,
                               const Progress& progress, double noise = 0, Caching caching = Caching::kKept);

// What the classifier takes: the last LSTM layer's hidden values, or without one the features.
std::vector<Steps> classifier_inputs(const Network& network, std::vector<Steps> features);

std::vector<Steps> encodings(const Classifier& classifier, std::span<const Steps> inputs);

}  // namespace hydrate
