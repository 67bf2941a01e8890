// The software for a stream. It puts a batch of samples in memory, runs them with one descriptor, reads the
// results, and only then takes the next batch. After a fault the batch runs again, so no sample is lost.
#pragma once

#include "model/control/sample_flow.hpp"
#include "model/control/stream_host.hpp"

namespace hydrate {

class StreamFlow : public ControlFlow {
 public:
  StreamFlow(const Workload& workload, const Network& network, SampleFeed feed, Observers& observers);

  void boot(Processor& cpu) override;
  std::string unfinished() const override { return awaited_; }

 private:
  Task run();
  Task process();
  bool fill_batch();

  SampleFeed feed_;
  StreamEnds ends_;
  std::optional<StreamHost> host_;  // with values
  std::vector<Bytes> batch_;        // until it has its results
  Cycle first_start_ = kNever;
  Cycle last_batch_ = 0;  // its time
  std::string awaited_;
};

// A StreamFlow or a SampleFlow, whichever the design needs.
std::unique_ptr<ControlFlow> make_sample_flow(const Workload& workload, const Network& network,
                                              SampleFeed feed, Observers& observers);

}  // namespace hydrate
