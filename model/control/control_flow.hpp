// What all kinds of control software share. They see only registers, interrupts and memory, so they drive
// the TLM and the RTL alike. They answer any fault with a reset, and go on from the last result.
#pragma once

#include <vector>

#include "model/control/driver.hpp"
#include "model/control/jobs.hpp"
#include "model/control/task_table.hpp"

namespace hydrate {

struct Workload {
  const Design& design;
  const Program& program;
  bool with_values = false;
  int training_frames = 0;
  Bytes warm_features;  // fills a video pipeline's first window, as if the scene had stood still
  DescriptorFaults faults;
};

class ControlFlow : public Software {
 public:
  Measurement measurement() const;
  const std::vector<FrameResult>& results() const { return measurement_.results; }

  // Called with each result, where values are computed.
  OutputListener on_outputs;

 protected:
  // It adds its table of tasks to the observers.
  ControlFlow(const Workload& workload, Observers& observers);

  // Begins a boot: sets first_frame_, loads memory if the run starts over, and makes the drivers.
  void restart(Processor& cpu);
  // Sets up the engine's ring and loads its tables. The first to be opened tells of a reset by the button.
  Task open(int engine);
  // Does not return from a fault.
  Task check(int engine, const Completion& completion);

  Bytes read_values(Address address, std::int64_t count, int element_bytes = 1) const;
  // Reads a tensor that the network puts out, and chains it into the digest.
  Bytes digest_tensor(Address address, std::int64_t count);
  Bytes digest(Bytes output);
  // `frame` is the program's number for it. Adds what the classifier found, if there is one.
  void add_result(std::int64_t frame, FrameResult result, FrameOutputs outputs);
  // Reads the counters, and ends the run.
  Task finish();

  const Workload& workload_;
  const Design& design_;
  const Program& program_;
  Observer& observer_;
  Jobs jobs_;
  Measurement measurement_;

  // From one boot to the next.
  Processor* cpu_ = nullptr;
  std::vector<Driver> drivers_;
  std::int64_t first_frame_ = 0;

 private:
  TaskTable table_;
  DescriptorFaults descriptor_faults_;
  bool booted_ = false;
  bool reset_by_button_ = false;
  bool reset_requested_ = false;
  int boots_without_result_ = 0;
  std::uint64_t tensors_hash_ = 0;
  std::uint64_t results_hash_ = 0;
};

}  // namespace hydrate
