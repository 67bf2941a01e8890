#pragma once

#include <map>

#include "testbench/cosim/findings.hpp"
#include "testbench/cosim/reference_frames.hpp"

namespace hydrate {

// Holds the model's values against the graph-level reference. That checks the compiler and the drivers,
// whose faults the model and the RTL would share.
class ReferenceCheck : public Observer {
 public:
  ReferenceCheck(ReferenceFrames& reference, const Workload& workload, Findings& findings)
      : reference_(reference),
        network_(reference.network()),
        workload_(workload),
        findings_(findings),
        places_(workload.design.engines()) {}

  // For a frame that is replayed alone, and so is never captured.
  void expect_only(std::int64_t frame, const FrameValues& values) {
    frames_[frame] = values;
    alone_ = true;
  }

  void on_stage(const Place& place) override { places_.stage(place); }
  void on_reset(Cycle /*cycle*/) override { places_.clear(); }
  void on_memory_write(Address address, ByteView bytes, Cycle cycle) override;
  void on_capture(std::int64_t frame, std::int64_t camera_frame) override;
  void on_retirement(const Retirement& retirement) override;
  // Holds what the software read from memory against the reference.
  void check_outputs(std::int64_t frame, const FrameOutputs& outputs);

 private:
  void check_step(const Retirement& retirement, const Place& place, const FrameValues& values);
  void expect_projection(const Retirement& retirement, const Place& place, const LstmLayer& layer,
                         ByteView input);
  void check_head(const Retirement& retirement, const Place& place, const FrameValues& values);
  void expect(const Retirement& retirement, const Place& place, bool stored, ByteView expected);

  ReferenceFrames& reference_;
  const Network& network_;
  const Workload& workload_;
  Findings& findings_;
  PlaceQueue places_;
  std::map<std::int64_t, FrameValues> frames_;  // in the pipeline
  Bytes captured_;  // by the pre-processor or the software, from a frame that is not yet known
  Cycle capture_cycle_ = 0;
  Cycle last_retirement_ = 0;
  bool alone_ = false;
};

}  // namespace hydrate
