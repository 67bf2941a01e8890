// Finds each layer's Operands from the outputs that retire, so it serves the TLM and the RTL alike.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "model/compiler/program.hpp"
#include "model/control/lane_steps.hpp"
#include "model/control/measurement.hpp"
#include "model/timing/observer.hpp"

namespace hydrate {

class OperandSampler : public Observer {
 public:
  static constexpr int kFrameInterval = 64;  // the first frame is sampled, and one in so many after it

  // The network has its values.
  OperandSampler(const Design& design, const Network& network, const Program& program);

  void on_retirement(const Retirement& retirement) override;
  void on_memory_write(Address address, ByteView bytes, Cycle cycle) override;

  // Gives operands to the rows of layers that have been sampled.
  void describe(std::vector<TaskActivity>& rows) const;

 private:
  using Row =
      std::tuple<int, int, bool>;  // as a task has them: its engine, its layer, and whether it projects

  void take_frame(ByteView elements);
  void begin_tensor(TensorId id);
  // Says whether the tensor is whole with it.
  bool take_part(const OutputPart& part, ByteView retired);
  void take_step(const TaskInfo& task, ByteView state);
  void take_hidden_state(int layer, ByteView state);
  void tally_readers(TensorId id, ByteView values);
  void tally_step(const TaskInfo& task, const LstmLayer& cell, ByteView input, ByteView hidden,
                  std::int64_t pairs);

  const Design& design_;
  const Network& network_;
  const Program& program_;
  std::vector<std::vector<int>> readers_;  // by tensor
  std::map<Row, OperandTally> tallies_;
  std::vector<std::int64_t> tensors_seen_, steps_seen_;

  Bytes tensor_;                // that a layer is writing
  std::int64_t missing_ = 0;    // of it; 0 in a frame that is not sampled
  int next_step_ = 0;           // of a graph's LSTM layer
  std::map<int, Bytes> rows_;   // the inputs of those layers, until they have run
  std::vector<Bytes> vectors_;  // a video pipeline's features, then each LSTM layer's last hidden state
};

}  // namespace hydrate
