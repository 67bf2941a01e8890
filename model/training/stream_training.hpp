// Trains the networks that streams run. docs/training.md has the methods.
#pragma once

#include <filesystem>

#include "model/kernels/fixed_point.hpp"
#include "model/learning/material.hpp"
#include "model/network/series.hpp"
#include "model/training/job.hpp"

namespace hydrate::training {

struct StreamTrained {
  Network network;
  int epochs = 0;
  Effort effort;
  std::filesystem::path checkpoint;  // to remove, once the network is safe
};

// The sizes of a network that a stream can run, without anything that it has learnt.
Network bare_chain(const Network& network);

// Its labels are the places of the chain's outputs.
Material chain_material(const std::filesystem::path& path, const Network& outline, DataUse use,
                        const DataChoices& choices, const Progress& progress);

// From a bare chain and random weights. The loss is the cross-entropy.
StreamTrained train_chain(Network outline, const Precision& precision, const DataSet& data,
                          const Settings& settings, const Progress& progress);
// From the series' first rows. The loss is the squared error, in the forecaster's steps.
StreamTrained train_forecaster(Network outline, FixedFormat format, const Series& series, std::int64_t rows,
                               const Settings& settings, const Progress& progress);

}  // namespace hydrate::training
