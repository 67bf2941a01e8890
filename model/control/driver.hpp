#pragma once

#include <vector>

#include "model/compiler/program.hpp"
#include "model/control/processor.hpp"

namespace hydrate {

// Descriptors that an engine runs in one go. The last raises the interrupt.
using Job = std::vector<Descriptor>;

// Drives one engine through its ring. One job runs at a time, and the next is staged meanwhile.
class Driver {
 public:
  Driver(Processor& cpu, int engine, const Slots& ring) : cpu_(cpu), engine_(engine), ring_(ring) {}

  Task open();
  Task stage(Job job);
  Suspend launch();
  Task await_completion(Cycle& interrupted);
  Task read_counters(Activity& counters);

 private:
  Processor& cpu_;
  int engine_;
  Slots ring_;
  std::int64_t staged_ = 0;
};

}  // namespace hydrate
