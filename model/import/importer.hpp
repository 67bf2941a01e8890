#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "model/base/progress.hpp"
#include "model/import/accuracy.hpp"
#include "model/import/calibration.hpp"
#include "model/network/network.hpp"

namespace hydrate {

struct ImportRequest {
  std::string source;  // as for find_checkpoint
  std::filesystem::path calibration;
  std::filesystem::path output;
  std::optional<std::filesystem::path> labels;  // as for read_labels
  int hd_dimensions = 4096;
};

struct Imported {
  Network network;
  InputFormat input;
  Calibration calibration;
  double feature_error = 0;  // as in Quantised
  bool had_classifier_layer = false;
  std::optional<Accuracy> accuracy;
};

// Quantises a ResNet, gives it the default network's LSTM and classifier with seeded values, and saves it.
// Every input is checked before the long work starts.
Imported import_network(const ImportRequest& request, const Progress& progress);

}  // namespace hydrate
