// Finds each layer's Operands from the outputs that retire, so it serves the TLM and the RTL alike.
#pragma once

#include <vector>

#include "model/compiler/program.hpp"
#include "model/control/lane_steps.hpp"
#include "model/control/measurement.hpp"
#include "model/timing/observer.hpp"

namespace hydrate {

class OperandSampler : public Observer {
 public:
  static constexpr int kFrameInterval = 64;  // the first frame is sampled, and one in so many after it

  OperandSampler(const Design& design, const Network& network, const Program& program);

  void on_retirement(const Retirement& retirement) override;

  // Gives operands to the rows of layers that have been sampled.
  void describe(std::vector<TaskActivity>& rows) const;

 private:
  void take_band(TensorId id, std::int64_t first, ByteView band);
  void take_hidden_state(int layer, ByteView state);
  void append(Bytes& values, ByteView retired) const;

  const Design& design_;
  const Network& network_;
  const Program& program_;
  std::vector<OperandTally> cnn_, lstm_;
  OperandTally projection_;
  std::vector<std::int64_t> tensors_seen_, steps_seen_;
  Bytes frame_, tensor_;        // as far as their bands have come
  std::vector<Bytes> vectors_;  // the features, then each LSTM layer's last hidden state
};

}  // namespace hydrate
