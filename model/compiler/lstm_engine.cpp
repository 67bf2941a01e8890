#include "model/compiler/lstm_engine.hpp"

#include <algorithm>
#include <utility>

#include "model/compiler/parameter_layout.hpp"
#include "model/kernels/elements.hpp"

namespace hydrate {
namespace {

// The cells take a gate every other cycle at most, and the RTL's scale memories count on that.
constexpr std::int64_t kLeastGateVectors = 2;

}  // namespace

LstmOnEngine::LstmOnEngine(Builder& builder, const LstmLayer& layer, int index, std::string name)
    : builder_(builder),
      design_(builder.design),
      layer_(layer),
      index_(index),
      name_(std::move(name)),
      lanes_(design_.lstm.lanes[index]),
      gate_rows_(kGates * layer.hidden) {
  if (index == 0) builder.require(name_, "lstm.max_inputs", design_.lstm.max_inputs, layer.inputs);
  builder.require(name_, "lstm.max_hidden", design_.lstm.max_hidden, layer.hidden);
}

LstmTask LstmOnEngine::step(bool split) const {
  if (split) return {0, ceil_div(state_length(design_, index_, layer_.hidden), lanes_), gate_rows_};
  return {ceil_div(layer_.inputs, lanes_), ceil_div(layer_.hidden, lanes_), gate_rows_};
}

std::int64_t LstmOnEngine::gate_room(const LstmTask& task) {
  return std::max(task.input_chunks + task.hidden_chunks, kLeastGateVectors);
}

Tiles LstmOnEngine::add_matrix(const LstmTask& task, bool resident) const {
  const std::int64_t inputs = task.input_chunks > 0 ? layer_.inputs : 0;
  const std::int64_t hidden = task.hidden_chunks > 0 ? layer_.hidden : 0;
  const ParameterLayout layout(design_, 1, lanes_, gate_rows_, task.input_chunks + task.hidden_chunks,
                               {{0, inputs}, {task.input_chunks * lanes_, hidden}});
  const std::int64_t room = gate_room(task);
  if (resident) {
    builder_.require(name_, "lstm.resident_rows", design_.lstm.resident_rows[index_], gate_rows_ * room);
  } else {
    builder_.require(name_, "lstm.parameter_rows", design_.lstm.parameter_rows, room);
  }
  Tiles tiles = resident ? layout.whole() : layout.tiles(0, design_.lstm.parameter_rows / room);
  tiles.address = builder_.add_constant(layout.bytes(tiles), [&] {
    // A projection is a plain sum.
    const auto scales = hidden > 0 ? layer_.scales : std::vector<ChannelScale>(gate_rows_);
    return layout.pack(tiles, std::span(layer_.weights).subspan(layer_.inputs - inputs), scales,
                       layer_.inputs + layer_.hidden);
  });
  return tiles;
}

Address LstmOnEngine::first_weight(const Tiles& tiles) const {
  return tiles.address + tiles.scale_beats * design_.bus_bytes();
}

Header LstmOnEngine::loading(const Tiles& resident) const {
  return {.load0_address = resident.address,
          .load0_beats = resident.scale_beats,
          .load1_address = first_weight(resident),
          .load1_beats = resident.beats - resident.scale_beats};
}

Header LstmOnEngine::executing(const LstmTask& task) const {
  const std::int64_t vector_bytes = std::int64_t{lanes_} * design_.activation_bytes();
  return {.execute = 1,
          .load0_beats =
              builder_.beats(task.input_chunks > 0 ? task.input_chunks * vector_bytes : projection_bytes()),
          .load1_beats = builder_.beats(task.hidden_chunks * vector_bytes),
          .store_bytes =
              task.hidden_chunks > 0 ? layer_.hidden * design_.activation_bytes() : projection_bytes()};
}

std::int64_t state_length(const Design& design, int index, std::int64_t hidden) {
  return design.lstm_projects(index) ? std::max(hidden, kLeastGateVectors * design.lstm.lanes[index])
                                     : hidden;
}

Address add_cell_constants(Builder& builder) {
  const Design& design = builder.design;
  const SigmoidTable& table = sigmoid_table();
  const Address sigmoid =
      builder.add_constant(sizeof table, [&] { return Bytes(table.begin(), table.end()); });
  const Slots zero = builder.activation_slots(state_length(design, 0, design.lstm.max_hidden), 1);
  builder.program.zero_state = zero.base;
  if (builder.with_values) {
    const Bytes state(zero.pitch / design.activation_bytes(), kHiddenZeroPoint);
    builder.program.image.push_back({zero.base, elements_of(state, design.activation_bytes())});
  }
  return sigmoid;
}

}  // namespace hydrate
