// The software for a network that is no video pipeline. It puts a sample in memory, takes it through the
// engines in the order of its layers, reads the outputs, and only then takes the next. A second thread writes
// the next sample's descriptors meanwhile. After a fault the sample runs again, so none is lost.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "model/control/control_flow.hpp"
#include "model/network/samples.hpp"

namespace hydrate {

struct SampleFeed {
  std::unique_ptr<SampleSource> source;  // without one the samples are blank, and serve for timing
  std::int64_t most = 0;
  Cycle period = 0;  // from one sample's being due to the next one's; a late one waits its turn
};

class SampleFlow : public ControlFlow {
 public:
  SampleFlow(const Workload& workload, const Network& network, SampleFeed feed, Observers& observers);

  void boot(Processor& cpu) override;
  std::string unfinished() const override;

 private:
  Task run();
  Task stage_ahead();
  Task process(std::int64_t frame, ByteView sample);
  // Keeps each sample until there is a result for it or after it. Null once there are no more.
  const Bytes* sample(std::int64_t frame);
  FrameOutputs read_outputs();

  const Network& network_;
  SampleFeed feed_;
  std::int64_t fetched_ = 0;
  std::deque<Bytes> kept_;
  Cycle first_start_ = kNever;
  Cycle turns_ = 0;  // the cycles of all samples, each until the next could start
  std::int64_t turn_count_ = 0;

  // From one boot to the next.
  std::int64_t may_stage_ = 0;  // these two count frames
  std::int64_t staged_ = 0;
  std::deque<std::vector<int>> routes_;  // the engine of each job, for each staged frame
  std::string awaited_;
};

}  // namespace hydrate
