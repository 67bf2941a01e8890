// The windows that training takes from the clips.
#pragma once

#include <optional>

#include "model/import/float_network.hpp"
#include "model/learning/features.hpp"
#include "model/training/job.hpp"

namespace hydrate::training {

// The CNN as it was before it was quantised.
struct FloatCnn {
  FloatNetwork network;
  std::string digest;
};

class Examples {
 public:
  struct Source {
    const Network& network;
    PhotoSize camera;
    bool whole = false;  // so that batches hold frames
    const std::optional<FloatCnn>& teacher;
  };

  Examples(const Source& source, const Material& material, const Progress& progress);

  // One window of each of these clips, which changes from epoch to epoch.
  Batch drawn(std::span<const std::int64_t> clips, int epoch, std::uint32_t seed) const;

  // Every window that `eval` scores, clip by clip.
  const std::vector<std::int64_t>& clips_of_windows() const { return clips_of_windows_; }
  Batch windows(std::span<const std::int64_t> numbers) const;

  const std::vector<Steps>& features() const { return features_; }

 private:
  struct Choice {
    std::int64_t clip = 0;
    std::size_t first_step = 0;
  };

  std::vector<Steps> float_features(std::size_t clips, const Progress& progress) const;
  void check_teacher() const;
  Batch batch_of(std::span<const Choice> choices) const;

  Source source_;
  const Material& material_;
  std::vector<Steps> features_, float_features_;  // the latter hold floats' bytes
  std::vector<std::int64_t> clips_of_windows_;
  std::vector<Choice> windows_;
};

}  // namespace hydrate::training
