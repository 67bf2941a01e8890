// What each engine's n-th job is, and what must have finished before it starts. The LSTM and the
// classifier have a job for each step of each frame's window, and the others one for each frame.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/compiler/program.hpp"
#include "model/control/driver.hpp"

namespace hydrate {

struct Dependency {
  int engine = 0;
  std::int64_t jobs = 0;  // that it must have finished
};

class Jobs {
 public:
  // Refuses training that the design has no room for.
  Jobs(const Program& program, const Design& design, int training_frames);

  std::optional<Job> tables(int engine) const;
  // Training frames have no result, so the post-processor's first job is that of the next frame.
  std::int64_t first(int engine) const { return engine == design_.post_engine() ? training_frames_ : 0; }
  Job job(int engine, std::int64_t number) const;
  std::vector<Dependency> dependencies(int engine, std::int64_t number) const;

  int classes() const { return program_.classes + (training_frames_ > 0 ? 1 : 0); }
  // The window of frame 0 is preloaded, in the slots before this one.
  Address features(std::int64_t frame) const { return program_.features[frame + program_.window - 1]; }

 private:
  Job cnn(std::int64_t frame) const;
  Job lstm_step(int layer, std::int64_t number) const;
  Job hd_step(std::int64_t number) const;
  Job rank(std::int64_t frame) const;

  const Program& program_;
  const Design& design_;
  int training_frames_;
};

}  // namespace hydrate
