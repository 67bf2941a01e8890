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

struct EngineJob {
  int engine = 0;
  Job job;
};

class Jobs {
 public:
  // Refuses training that the design has no room for.
  Jobs(const Program& program, const Design& design, int training_frames);

  // `resumed` says whether memory already holds the new exemplar and the warm window's projection.
  std::optional<Job> tables(int engine, bool resumed) const;
  // The engine's first job from this frame on. Training frames have no result, and so none for the
  // post-processor.
  std::int64_t first(int engine, std::int64_t frame) const;
  Job job(int engine, std::int64_t number) const;
  std::vector<Dependency> dependencies(int engine, std::int64_t number) const;

  // All that a network that is no video pipeline does with one sample, in order.
  std::vector<EngineJob> sample(std::int64_t frame) const;

  // Of the features in this turn of their slots.
  Descriptor projection(std::int64_t turn) const;

  bool classifies() const { return program_.exemplar_bytes > 0; }
  int classes() const { return program_.classes + (training_frames_ > 0 ? 1 : 0); }
  // The window of frame 0 is preloaded, in the slots before this one.
  Address features(std::int64_t frame) const { return program_.features[frame + program_.history]; }
  // The turn of the features' slots that a step of a frame's window reads.
  std::int64_t turn_of(std::int64_t frame, std::int64_t step) const {
    return frame + step * program_.spacing;
  }

 private:
  bool is_video_pipeline() const { return !program_.hidden.empty(); }
  bool has_steps(int engine) const {
    return engine >= Design::lstm_engine(0) && engine <= design_.hd_engine();
  }
  std::vector<Descriptor> descriptors(int engine, std::int64_t number) const;
  std::int64_t exemplar_beats() const { return classes() * program_.exemplars.pitch / design_.bus_bytes(); }
  Address projection_address(std::int64_t turn) const;
  std::vector<Descriptor> cnn(std::int64_t frame) const;
  std::vector<Descriptor> lstm_step(int layer, std::int64_t number) const;
  std::vector<Descriptor> hd_step(std::int64_t number) const;
  std::vector<Descriptor> rank(std::int64_t frame) const;

  const Program& program_;
  const Design& design_;
  int training_frames_;
};

}  // namespace hydrate
