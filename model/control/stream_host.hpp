// What the software does at a stream's two ends: it packs each sample's levels, and scales the last layer's
// sums.
#pragma once

#include "model/compiler/stage_lowering.hpp"
#include "model/control/measurement.hpp"

namespace hydrate {

// Keeps references to the folded design and the network, which has its values.
class StreamHost {
 public:
  StreamHost(const Design& design, const Network& network);

  // `frame` is zero beforehand. Gives the number of values that a fixed format clips.
  std::int64_t pack(const Bytes& sample, ByteSpan frame) const;
  FrameOutputs unpack(const Bytes& sample, ByteView results) const;

 private:
  // Through the layers from `first` to before `end`.
  Bytes on_host(Bytes tensor, int first, int end) const;

  const Design& design_;
  const Network& network_;
  const StreamStage &first_, &last_;
  StreamEnds ends_;
  std::array<std::uint8_t, 256> levels_{};  // of each byte
  std::vector<SumMap> sums_;
};

}  // namespace hydrate
