#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "model/compiler/program.hpp"
#include "model/control/processor.hpp"

namespace hydrate {

// Descriptors that an engine runs in one go. The last raises the interrupt.
struct Job {
  std::vector<Descriptor> descriptors;
  std::int64_t frame = 0;
  int step = 0;
  std::vector<int> steps;  // in place of that, one for each descriptor of a graph's LSTM layers
};

// The step of a descriptor that only loads an LSTM layer's weights.
constexpr int kNoStep = -1;

// Spoils one descriptor on its way to memory, to show what the hardware does with it. They are numbered in
// the order in which the software writes them.
struct DescriptorFaults {
  std::optional<std::int64_t> damaged;  // has a bit flipped after it was sealed
  std::optional<std::int64_t> illegal;  // is sealed, but its engine's part is all zeros
  std::int64_t written = 0;
};

struct Completion {
  Cycle interrupted = 0;
  std::uint32_t status = 0;
};

// Drives one engine through its ring. One job runs at a time, and later ones are staged meanwhile.
class Driver {
 public:
  Driver(Processor& cpu, int engine, const Slots& ring, Observer& observer, DescriptorFaults& faults)
      : cpu_(cpu), engine_(engine), ring_(ring), observer_(observer), faults_(faults) {}

  // Gives the status that it found, and clears it.
  Task open(std::uint32_t& status);
  Task stage(Job job);
  // Starts the earliest staged job that has not been started.
  Suspend launch();
  Task await_completion(Completion& completion);
  // All three, for a job that nothing overlaps.
  Task run(Job job, Completion& completion);
  // The pre-processor's: polls until it awaits a frame.
  Task await_armed();
  Task read_counters(Activity& counters);

 private:
  void seal(Descriptor& descriptor);

  Processor& cpu_;
  int engine_;
  Slots ring_;
  Observer& observer_;
  DescriptorFaults& faults_;
  std::int64_t staged_ = 0;
  std::deque<std::int64_t> job_ends_;
};

}  // namespace hydrate
