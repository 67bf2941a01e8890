// What a run has computed, in real numbers: the largest outputs for the eye, and all of them in a file.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "model/base/draft_file.hpp"
#include "model/control/measurement.hpp"
#include "model/network/network.hpp"

namespace hydrate {

struct OutputValue {
  std::int64_t index = 0;
  float value = 0;
};

class Outputs {
 public:
  static constexpr int kLargest = 5;

  // Refuses at once a file that cannot be written.
  Outputs(const Network& network, const std::optional<std::filesystem::path>& file);

  void add(std::int64_t frame, const FrameOutputs& outputs);
  void publish();

  // For each result, of the last output, largest first. Empty if the network has an HD classifier.
  const std::vector<std::vector<OutputValue>>& largest() const { return largest_; }

 private:
  // Without the padding of an LSTM layer's rows.
  std::vector<float> numbers(TensorId id, ByteView bytes) const;
  void write_header(const FrameOutputs& outputs);

  const Network& network_;
  std::optional<DraftFile> file_;
  bool has_header_ = false;
  std::vector<std::vector<OutputValue>> largest_;
};

}  // namespace hydrate
