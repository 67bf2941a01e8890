// The inputs of a network that is no video pipeline, each as its tensor 0.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/network/network.hpp"

namespace hydrate {

class SampleSource {
 public:
  virtual ~SampleSource() = default;
  virtual std::optional<Bytes> next() = 0;

  std::vector<std::string> notes;  // whole sentences on what did not reach the network as it was
};

// By its extension.
bool names_a_table(const std::filesystem::path& file);

// From a table of numbers, or for a network that takes pictures also from a video or an image. A table has a
// row for each sample, or for each row of a sample. A forecaster takes each window of a series. Without a
// file the samples are generated, and never end. The network must outlive the source.
std::unique_ptr<SampleSource> open_samples(const Network& network,
                                           const std::optional<std::filesystem::path>& file);

}  // namespace hydrate
