#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "model/base/progress.hpp"

namespace hydrate {

struct Checkpoint {
  std::string name;
  std::filesystem::path weights;
  std::optional<std::filesystem::path> config;        // config.json
  std::optional<std::filesystem::path> preprocessor;  // preprocessor_config.json
};

// `source` is a .safetensors file, a folder that holds model.safetensors, or a Hugging Face name, which is
// downloaded to the cache unless it is there already. Only a model.safetensors has configuration beside it.
Checkpoint find_checkpoint(const std::string& source, const Progress& progress);

}  // namespace hydrate
