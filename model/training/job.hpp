// What hydrate asks of its LibTorch component, and what comes back. docs/training.md has the method.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/network/low_bits.hpp"

namespace hydrate::training {

struct Settings {
  int epochs = 0;  // 0 for as many as the data calls for
  int batch = 0;   // examples; 0 likewise
  double rate = 5e-3;
  double distillation = 1;  // the paper's lambda_D
  double bit_weight = 0;    // and its lambda_bwt
  std::uint32_t seed = 1;
  double trackers = 0.875;  // their share of the first layer
  bool whole = false;       // the CNN learns too
};

// See trackers.hpp. A pair's input is (byte - floor) x 2^shift hidden steps. One unit follows that upwards,
// and the other the ceiling less that.
struct Trackers {
  static constexpr double kCeiling = 0.6, kGateSlope = 100, kCandidateSlope = 1.3;
  std::vector<std::int64_t> features;
  Bytes floors;
  int shift = 0;
};

// [window][step][value]: of tensor 0 if the CNN learns, and otherwise of the features.
struct Batch {
  Bytes inputs;
  std::vector<float> teacher_inputs;  // if they differ, in the same steps
};

// What every kind of training is told, with its epochs and batch, and what it reports.
struct Plan {
  Settings settings;
  int threads = 1;
  std::string checkpoint;  // a file, which it resumes from and renews
  std::function<void(std::int64_t done, std::int64_t steps)> progress;
};

struct Effort {
  std::int64_t steps = 0, resumed_steps = 0;
  std::vector<double> losses;  // means over the last epoch
  std::string device;
};

struct Job {
  Plan plan;
  const Network& network;
  int classes = 0;
  std::vector<std::int64_t> labels;  // of the examples
  std::function<Batch(std::span<const std::int64_t> examples, int epoch)> examples;
  std::int64_t checks = 0;  // windows to score afterwards
  std::function<Batch(std::span<const std::int64_t> windows)> check;
  // Of the features, in steps: each one's mean, and the root of their mean variance.
  std::vector<float> centre;
  double spread = 1;
  Trackers trackers;
  std::vector<bool> pruned;  // by layer; its zeros stay
};

// In the order of Layer::weights or LstmLayer::weights. An output is gain x raw sum + offset, in steps.
struct TrainedLayer {
  std::vector<std::int8_t> weights;
  std::vector<double> gains, offsets;
  double theta1 = 0, theta2 = 1;
};

struct Result {
  std::vector<TrainedLayer> cnn;   // by layer, if it learns; without weights where the layer has none
  std::vector<TrainedLayer> lstm;  // without the trackers, and with one column for each pair of them
  std::vector<float> teacher_scores, student_scores;  // [check][class]
  std::vector<float> student_features;                // of the first example in epoch 0, in steps
  Effort effort;                                      // the teacher's loss, and the distillation's
};

// A chain of convolutions and max pools, from the layer `first` on.
struct ChainJob {
  Plan plan;
  const Network& network;
  Precision precision;
  int first = 0;
  Bytes inputs;  // of that layer, for each example
  std::vector<std::int64_t> labels;
};

constexpr double kLeastVariance = 0.25;  // is added to that of a channel's sums

// A channel's output is its middle, plus its spread times its standardised sum. Levels span 0 to 1.
struct ChainLayer {
  std::vector<std::int8_t> weights;
  std::vector<float> middles, spreads;
};

struct ChainResult {
  std::vector<ChainLayer> layers;  // by layer
  Effort effort;
};

struct ForecastJob {
  Plan plan;
  const Network& network;
  float limit = 2;  // of the size of a weight or a cell
  std::int64_t examples = 0;
  // Each one's inputs and then its wanted outputs, as the network sees them.
  std::function<std::vector<float>(std::span<const std::int64_t> examples)> batch;
};

struct ForecastResult {
  Forecaster forecaster;
  Effort effort;
};

}  // namespace hydrate::training

// The component's symbols.
extern "C" {
void hydrate_distil(const hydrate::training::Job& job, hydrate::training::Result& result);
void hydrate_learn_chain(const hydrate::training::ChainJob& job, hydrate::training::ChainResult& result);
void hydrate_learn_forecaster(const hydrate::training::ForecastJob& job,
                              hydrate::training::ForecastResult& result);
}
