// What a stream's stage computes, from the parameters that it has loaded.
#pragma once

#include <optional>

#include "model/compiler/stage_parameters.hpp"
#include "model/kernels/convolution.hpp"

namespace hydrate {

class StageValues {
 public:
  // Levels, or fixed-point numbers, or the last stage's results with those that fill its last group.
  using Values = std::vector<std::int32_t>;

  // `loaded` begins with the stage's parameters. It takes so many frames at a time.
  StageValues(const StageSizes& sizes, ByteView loaded, int frames);

  const StageParameters& parameters() const { return parameters_; }
  Values run(const Values& inputs) const;

 private:
  Values run_levels(const Values& inputs) const;
  Values run_fixed(const Values& inputs) const;
  Values levels_of(const Values& sums) const;

  StageSizes sizes_;
  StageParameters parameters_;
  Geometry geometry_;  // with whole groups
  int frames_;
  std::optional<Convolution> kernel_;
  std::vector<std::int64_t> excess_;
};

}  // namespace hydrate
