#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/commands.hpp"
#include "model/import/float_network.hpp"

namespace hydrate {

struct ImportOptions {
  std::string source;  // an ONNX file, a .safetensors file, or a Hugging Face name
  std::filesystem::path calibration;
  std::filesystem::path output;
  std::optional<std::filesystem::path> check;  // labelled data, to measure top-1 on
  std::vector<double> mean, spread;            // these four are as in InputChoices
  std::optional<double> input_scale;
  std::optional<int> photo_side;
  bool prune = false;
  bool keep_layers = false;
  bool video_pipeline = false;  // as a checkpoint is anyway
};

// An ONNX file or a checkpoint.
FloatNetwork read_trained(const std::string& source, const std::vector<std::string>& sizes,
                          const Progress& progress);

// Quantises a trained network, saves it and gives a summary.
Outcome import_command(const SharedOptions& shared, const std::string& design, const ImportOptions& options,
                       const Progress& progress);

}  // namespace hydrate
