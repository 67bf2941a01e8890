// The NNPE as a stream. It mirrors rtl/stream/stream.sv.
#pragma once

#include "model/timing/engine.hpp"
#include "model/timing/stage_values.hpp"

namespace hydrate {

class StreamEngine : public Engine {
 public:
  explicit StreamEngine(const EngineSetup& setup);

 private:
  bool legal() const override;
  Task execute(Cycle& now) override;
  ByteSpan load_target(int load, std::int64_t bytes) override;
  ByteSpan store_source(std::int64_t bytes) override;

  void decode_parameters();
  void count(std::int64_t frames, Cycle cycles);
  void compute(std::int64_t frames);
  StageValues::Values inputs_of(std::int64_t first, std::int64_t end) const;

  Design loaded_;  // with the cycles that the loaded weights take
  StreamEnds ends_;
  int frames_at_once_;
  std::vector<StageValues> stages_;  // emptied by a load
  Bytes parameters_, input_, results_, unused_;
};

}  // namespace hydrate
