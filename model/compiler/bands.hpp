// Cuts a layer into bands of output rows, and says what moving them costs.
#pragma once

#include <cstdint>

#include "model/design/design.hpp"
#include "model/network/network.hpp"

namespace hydrate {

// The input rows under a band.
struct InputRows {
  int top = 0;  // of the first window; negative in the padding
  int first = 0;
  int count = 0;
};

// Which of a layer's tensors pass through DRAM.
struct Spills {
  bool input = false;
  bool residual = false;
  bool output = false;
};

struct Banding {
  int rows = 0;
  Cycle transfer_cycles = 0;
};

class LayerBands {
 public:
  LayerBands(const Design& design, const Network& network, const Layer& layer);

  InputRows input_rows(int first_row, int rows) const;
  // The size that each buffer must have for bands of this many rows.
  std::int64_t buffer_bytes(int rows) const;

  // Of the bands that fit, those with the fewest transfer cycles: a cycle for each beat of activations, and
  // of weights, which every band reads anew, and DRAM's latency for each descriptor, load and store.
  Banding best(const Spills& spills) const;

 private:
  Cycle transfer_cycles(const Spills& spills, int rows) const;

  const Design& design_;
  Geometry geometry_;
  std::int64_t input_row_bytes_, output_row_bytes_;
  Cycle latency_;
  std::int64_t weight_beats_ = 0;
};

}  // namespace hydrate
