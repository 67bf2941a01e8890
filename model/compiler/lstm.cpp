// Descriptors and tables for the LSTM's engines.
#include <algorithm>

#include "model/base/error.hpp"
#include "model/compiler/builder.hpp"
#include "model/compiler/parameter_layout.hpp"
#include "model/kernels/elements.hpp"

namespace hydrate {
namespace {

// A layer may run this many steps ahead of the engine that reads its output.
constexpr int kHiddenSlots = 4;
// The cells take a gate every other cycle at most, and the RTL's scale memories count on that.
constexpr std::int64_t kLeastGateVectors = 2;

// The hidden values that a step reads.
std::int64_t state_length(const Design& design, int index, std::int64_t hidden) {
  return design.lstm_projects(index) ? std::max(hidden, kLeastGateVectors * design.lstm.lanes[index])
                                     : hidden;
}

class LstmCompiler {
 public:
  LstmCompiler(Builder& builder, int index)
      : builder_(builder),
        design_(builder.design),
        layer_(builder.network.lstm[index]),
        index_(index),
        engine_(Design::lstm_engine(index)),
        name_(design_.engine_name(engine_)),
        lanes_(design_.lstm.lanes[index]),
        gate_rows_(kGates * layer_.hidden) {}

  void add_layer(Address sigmoid) {
    if (index_ == 0) builder_.require(name_, "lstm.max_inputs", design_.lstm.max_inputs, layer_.inputs);
    builder_.require(name_, "lstm.max_hidden", design_.lstm.max_hidden, layer_.hidden);
    const bool projects = design_.lstm_projects(index_);
    const bool resident = design_.lstm_resident(index_);
    if (projects) add_projection();

    const std::int64_t state = state_length(design_, index_, layer_.hidden);
    const LstmTask step{projects ? 0 : ceil_div(layer_.inputs, lanes_), ceil_div(state, lanes_), gate_rows_};
    const Tiles tiles = add_matrix(step, resident, layer_.scales);
    Program& program = builder_.program;
    program.lstm_tables.push_back(
        Descriptor().set(Header{.tag = builder_.add_task({name_ + " tables", engine_, true}),
                                .load0_address = tiles.address,
                                .load0_beats = resident ? tiles.scale_beats : 0,
                                .load1_address = first_weight(tiles),
                                .load1_beats = resident ? tiles.beats - tiles.scale_beats : 0,
                                .load2_address = sigmoid,
                                .load2_beats = builder_.beats(sizeof(SigmoidTable))}));

    program.hidden.push_back(builder_.activation_slots(state, kHiddenSlots));
    const Header header{
        .tag = builder_.add_task({.name = name_, .engine = engine_, .first_weight = first_weight(tiles)}),
        .execute = 1,
        .load0_beats = projects ? builder_.beats(projection_bytes()) : beats(step.input_chunks),
        .load1_beats = beats(step.hidden_chunks),
        .store_bytes = layer_.hidden * design_.activation_bytes()};
    program.lstm_step.push_back(Descriptor().set(header).set(resident ? Tiles{} : tiles).set(step));
  }

 private:
  std::int64_t projection_bytes() const { return gate_rows_ * std::int64_t{sizeof(std::int32_t)}; }
  std::int64_t beats(std::int64_t chunks) const {
    return builder_.beats(chunks * lanes_ * design_.activation_bytes());
  }
  Address first_weight(const Tiles& tiles) const {
    return tiles.address + tiles.scale_beats * design_.bus_bytes();
  }

  // Its weights are used once a frame, and so are always streamed.
  void add_projection() {
    const LstmTask task{ceil_div(layer_.inputs, lanes_), 0, gate_rows_};
    const Tiles tiles =
        add_matrix(task, false, std::vector<ChannelScale>(builder_.with_values ? gate_rows_ : 0));
    Program& program = builder_.program;
    const std::int64_t pitch = round_up(projection_bytes(), design_.bus_bytes());
    program.projections = {builder_.allocate(pitch * program.features.count), pitch, program.features.count};
    Header header{.tag = builder_.add_task({name_ + " warm projection", engine_, true}),
                  .execute = 1,
                  .load0_address = program.features.base,
                  .load0_beats = beats(task.input_chunks),
                  .store_address = builder_.allocate(pitch),
                  .store_bytes = projection_bytes()};
    program.warm_projection.set(header).set(tiles).set(task);
    header.tag = builder_.add_task({.name = name_ + " projection",
                                    .engine = engine_,
                                    .first_weight = first_weight(tiles),
                                    .projects = true});
    program.projection.set(header).set(tiles).set(task);
  }

  // The columns that a task multiplies: the input's, the hidden state's, or both.
  Tiles add_matrix(const LstmTask& task, bool resident, std::span<const ChannelScale> scales) {
    const std::int64_t inputs = task.input_chunks > 0 ? layer_.inputs : 0;
    const std::int64_t hidden = task.hidden_chunks > 0 ? layer_.hidden : 0;
    const std::int64_t vectors = task.input_chunks + task.hidden_chunks;
    const ParameterLayout layout(design_, 1, lanes_, gate_rows_, vectors,
                                 {{0, inputs}, {task.input_chunks * lanes_, hidden}});
    const std::int64_t room = std::max(vectors, kLeastGateVectors);
    if (resident) {
      builder_.require(name_, "lstm.resident_rows", design_.lstm.resident_rows[index_], gate_rows_ * room);
    } else {
      builder_.require(name_, "lstm.parameter_rows", design_.lstm.parameter_rows, room);
    }
    Tiles tiles = resident ? layout.whole() : layout.tiles(0, design_.lstm.parameter_rows / room);
    tiles.address = builder_.add_constant(layout.bytes(tiles), [&] {
      return layout.pack(tiles, std::span(layer_.weights).subspan(layer_.inputs - inputs), scales,
                         layer_.inputs + layer_.hidden);
    });
    return tiles;
  }

  Builder& builder_;
  const Design& design_;
  const LstmLayer& layer_;
  int index_, engine_;
  std::string name_;
  int lanes_;
  std::int64_t gate_rows_;
};

}  // namespace

void compile_lstm(Builder& builder) {
  const Network& network = builder.network;
  const Design& design = builder.design;
  if (design.lstm_layers() != std::ssize(network.lstm)) {
    refuse(
        "network '{}' has {} LSTM layers, but lstm.lanes in design '{}' lists {}: each layer needs its own "
        "engine",
        network.name, network.lstm.size(), design.name, design.lstm_layers());
  }
  const SigmoidTable& table = sigmoid_table();
  const Address sigmoid =
      builder.add_constant(sizeof table, [&] { return Bytes(table.begin(), table.end()); });
  const Slots zero = builder.activation_slots(state_length(design, 0, design.lstm.max_hidden), 1);
  builder.program.zero_state = zero.base;
  if (builder.with_values) {
    const Bytes state(zero.pitch / design.activation_bytes(), kHiddenZeroPoint);
    builder.program.image.push_back({zero.base, elements_of(state, design.activation_bytes())});
  }
  for (int index = 0; index < design.lstm_layers(); ++index) LstmCompiler(builder, index).add_layer(sigmoid);
}

}  // namespace hydrate
