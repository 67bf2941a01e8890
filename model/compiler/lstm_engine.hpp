// One LSTM layer's sizes and matrices on one of the LSTM's engines.
#pragma once

#include <string>

#include "model/compiler/builder.hpp"

namespace hydrate {

class LstmOnEngine {
 public:
  // Refuses a layer that is too large for the engine.
  LstmOnEngine(Builder& builder, const LstmLayer& layer, int index, std::string name);

  // A step is whole, or split into the input's projection and the rest.
  LstmTask projection() const { return {ceil_div(layer_.inputs, lanes_), 0, gate_rows_}; }
  LstmTask step(bool split) const;
  // The rows of weights that a gate takes up on chip.
  static std::int64_t gate_room(const LstmTask& task);

  // The columns that a task multiplies: the input's, the hidden state's, or both.
  Tiles add_matrix(const LstmTask& task, bool resident) const;
  Address first_weight(const Tiles& tiles) const;

  // Headers without a tag, or the addresses of activations.
  Header loading(const Tiles& resident) const;
  Header executing(const LstmTask& task) const;
  std::int64_t projection_bytes() const { return gate_rows_ * std::int64_t{sizeof(std::int32_t)}; }

 private:
  Builder& builder_;
  const Design& design_;
  const LstmLayer& layer_;
  int index_;
  std::string name_;
  int lanes_;
  std::int64_t gate_rows_;
};

// The hidden values that a step may read.
std::int64_t state_length(const Design& design, int index, std::int64_t hidden);

// Adds the sigmoid table, whose address it gives, and the zero state.
Address add_cell_constants(Builder& builder);

}  // namespace hydrate
