// Descriptors and tables for a video pipeline's LSTM, which has an engine for each layer.
#include "model/base/error.hpp"
#include "model/compiler/builder.hpp"
#include "model/compiler/lstm_engine.hpp"

namespace hydrate {
namespace {

// A layer may run this many steps ahead of the engine that reads its output.
constexpr int kHiddenSlots = 4;

// Its weights are used once a frame, and so are always streamed.
void add_projection(Builder& builder, const LstmOnEngine& lstm, const std::string& name) {
  constexpr int kEngine = Design::lstm_engine(0);
  const LstmTask task = lstm.projection();
  const Tiles tiles = lstm.add_matrix(task, false);
  Program& program = builder.program;
  const std::int64_t pitch = round_up(lstm.projection_bytes(), builder.design.bus_bytes());
  program.projections = {builder.allocate(pitch * program.features.count), pitch, program.features.count};
  Header header = lstm.executing(task);
  header.tag = builder.add_task({name + " warm projection", kEngine, true});
  header.load0_address = program.features.base;
  header.store_address = builder.allocate(pitch);
  program.warm_projection.set(header).set(tiles).set(task);
  header.tag = builder.add_task({.name = name + " projection",
                                 .engine = kEngine,
                                 .first_weight = lstm.first_weight(tiles),
                                 .projects = true});
  program.projection.set(header).set(tiles).set(task);
}

void add_layer(Builder& builder, int index, Address sigmoid) {
  const Design& design = builder.design;
  const LstmLayer& layer = builder.network.lstm[index];
  const int engine = Design::lstm_engine(index);
  const std::string name = design.engine_name(engine);
  const LstmOnEngine lstm(builder, layer, index, name);
  if (design.lstm_projects(index)) add_projection(builder, lstm, name);

  const bool resident = design.lstm_resident(index);
  const LstmTask step = lstm.step(design.lstm_projects(index));
  const Tiles tiles = lstm.add_matrix(step, resident);
  Program& program = builder.program;
  Header tables = lstm.loading(tiles);
  if (!resident) tables.load0_beats = tables.load1_beats = 0;
  tables.tag = builder.add_task({name + " tables", engine, true});
  tables.load2_address = sigmoid;
  tables.load2_beats = builder.beats(sizeof(SigmoidTable));
  program.lstm_tables.push_back(Descriptor().set(tables));

  program.hidden.push_back(builder.activation_slots(state_length(design, index, layer.hidden), kHiddenSlots));
  Header header = lstm.executing(step);
  header.tag = builder.add_task({.name = name, .engine = engine, .first_weight = lstm.first_weight(tiles)});
  program.lstm_step.push_back(Descriptor().set(header).set(resident ? Tiles{} : tiles).set(step));
}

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
  const Address sigmoid = add_cell_constants(builder);
  for (int index = 0; index < design.lstm_layers(); ++index) add_layer(builder, index, sigmoid);
}

}  // namespace hydrate
