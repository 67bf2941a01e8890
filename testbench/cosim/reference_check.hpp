#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "model/control/service_flow.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/network/reference.hpp"
#include "testbench/cosim/findings.hpp"

namespace hydrate {

// Holds the model's values against the graph-level reference. That checks the compiler and the drivers,
// whose faults the model and the RTL would share.
class ReferenceCheck : public Observer {
 public:
  // `clip` gives the same frames as the camera's.
  ReferenceCheck(const Network& network, const Workload& workload, std::unique_ptr<FrameSource> clip,
                 Findings& findings);

  void on_capture(std::int64_t camera_frame) override;
  void on_retirement(const Retirement& retirement) override;

 private:
  struct Frame {
    std::vector<Bytes> tensors;
    WindowValues window;
  };

  void apply_training(WindowValues& window);
  void check_head(const Retirement& retirement, const Place& place, const WindowValues& window);
  void expect(const Retirement& retirement, const Place& place, bool stored, ByteView expected);

  const Network& network_;
  const Workload& workload_;
  std::unique_ptr<FrameSource> clip_;
  Findings& findings_;
  Places places_;
  Reference reference_;

  std::int64_t frames_read_ = 0;
  std::int64_t frames_captured_ = 0;
  std::vector<Bytes> features_;  // of the latest window
  Bundle exemplar_;
  std::deque<Frame> frames_;  // in the pipeline, the newest last
  Bytes captured_;            // by the pre-processor, from a frame that is not yet known
  Place capture_place_;
  Cycle capture_cycle_ = 0;
};

}  // namespace hydrate
