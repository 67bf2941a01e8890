#pragma once

#include <string>

#include "testbench/cosim/reference_frames.hpp"

namespace hydrate {

// Software that runs one layer of one frame alone, on inputs from the graph-level reference. A layer is any
// line of the per-layer table. An LSTM layer and the classifier run the frame's whole window.
class LayerReplay : public Software {
 public:
  // Refuses a layer that the program does not have.
  LayerReplay(const Workload& workload, const Network& network, const std::string& layer, std::int64_t frame,
              const FrameValues& values, Observers& observers);

  void boot(Processor& cpu) override;
  std::string unfinished() const override { return "the layer was started and has not interrupted"; }

  // Adds the memory and the tag that a replay needs.
  static void make_room(Program& program, const Design& design);

 private:
  Task run(Processor& cpu);
  bool is_graph_layer() const;  // one of Network::layers
  Task provide(Processor& cpu, Driver& driver, TensorId id) const;
  Job layer_job() const;
  ByteView input(int step) const;

  const Workload& workload_;
  const Network& network_;
  const TaskInfo& task_;
  std::int64_t frame_;
  const FrameValues& values_;
  Observer& observer_;
  Jobs jobs_;
};

// A clip of one picture.
std::unique_ptr<FrameSource> still(Picture picture);

}  // namespace hydrate
