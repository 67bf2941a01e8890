#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/import/float_network.hpp"
#include "model/import/safetensors.hpp"

namespace hydrate::test {

struct StoredTensor {
  Dimensions shape;
  std::vector<float> values;
};
using StoredTensors = std::map<std::string, StoredTensor>;

constexpr int kTinyClasses = 5;
constexpr int kTinyFrame = 28;

// Two stages of two blocks with seeded weights, under torchvision's names.
StoredTensors tiny_resnet(bool bottleneck = true);

std::string safetensors_file(const std::string& header, const std::string& data);
std::string safetensors_file(const StoredTensors& tensors);

// A folder with model.safetensors and a config.json for small frames.
class TinyModel {
 public:
  explicit TinyModel(const StoredTensors& tensors = tiny_resnet());
  std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_ / name; }
  std::string source() const { return folder_.path().string(); }
  FloatNetwork read() const;

 private:
  ScratchFolder folder_;
};

// Each from another scene.
std::vector<Sample> tiny_pictures(int count, std::uint32_t seed);

template <typename Error = InputError, typename Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace hydrate::test
