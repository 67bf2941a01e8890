// What every engine does while one frame passes through the pipeline.
#pragma once

#include <string>
#include <vector>

#include "model/control/measurement.hpp"
#include "testbench/cosim/places.hpp"

namespace hydrate {

// A descriptor from its fetch to its retirement, or the camera sending a frame.
struct TraceSlice {
  std::string task;
  int engine = 0;
  std::int64_t frame = 0;
  int step = 0;
  Cycle begin = 0, end = 0;
  Cycle stalled = 0;
};

struct FrameTrace {
  static constexpr int kCamera = -1;  // as a slice's engine

  std::int64_t frame = 0;                             // of the pipeline
  Cycle first_pixel = 0, last_pixel = 0, result = 0;  // without a camera, all pixels come at once
  std::vector<TraceSlice> slices;  // of any frame, between that first pixel and that result
};

class FrameTracer : public Observer {
 public:
  FrameTracer(const Design& design, const Program& program);

  // Of a frame from the middle of the run, when the pipeline has filled.
  FrameTrace finish(const Measurement& measurement) const;

 private:
  void on_stage(const Place& place) override { places_.stage(place); }
  void on_retirement(const Retirement& retirement) override;
  void on_frame(ByteView rgb, Cycle first_pixel) override;
  void on_capture(std::int64_t frame, std::int64_t camera_frame) override;

  Cycle pixels_;
  std::vector<TaskInfo> tasks_;
  PlaceQueue places_;
  std::vector<Activity> counted_;  // per engine, at its last retirement
  std::vector<TraceSlice> slices_;
  std::vector<TraceSlice> camera_;  // by the camera's number; a dropped frame has none of the pipeline's
  std::int64_t captured_ = 0;
};

}  // namespace hydrate
