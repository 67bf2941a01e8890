#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "model/base/progress.hpp"
#include "model/import/calibration.hpp"
#include "model/import/input_format.hpp"
#include "model/import/quantiser.hpp"

namespace hydrate {

struct ImportRequest {
  std::filesystem::path calibration;
  std::filesystem::path output;
  std::optional<std::filesystem::path> check;  // labelled data
  InputChoices input;
  bool prune = false;
  bool keep_layers = false;     // otherwise some may be split, for accuracy
  std::optional<Network> head;  // makes it a video pipeline, with a seeded LSTM and classifier of these sizes
};

// Shares of the samples, from 0 to 1.
struct Accuracy {
  std::int64_t samples = 0;
  double float_top1 = 0;
  double quantised_top1 = 0;
  double agreement = 0;  // both networks pick the same class
};

struct Imported {
  Network network;
  std::vector<LayerReport> layers;  // of the network's layers, and then of its own classifier's
  InputFormat input;
  Calibration calibration;
  std::optional<Accuracy> accuracy;
};

// Refuses a network file that cannot be written, or could not be opened by its name.
void check_output(const std::filesystem::path& output);

// Quantises a network and saves it. Every input is checked before the long work starts.
Imported import_network(FloatNetwork trained, const ImportRequest& request,
                        const Progress& progress = no_progress);

}  // namespace hydrate
