// A graph's LSTM layers take turns on the first LSTM engine, with a descriptor for each step.
#include <algorithm>

#include "model/compiler/builder.hpp"
#include "model/compiler/lstm_engine.hpp"

namespace hydrate {
namespace {

constexpr int kEngine = Design::lstm_engine(0);

struct StepPlan {
  bool split = false;  // into a projection, whose weights are streamed, and the rest
  bool resident = false;
};

// No projection is used twice, so a step is split only if its weights would not fit otherwise.
StepPlan plan_steps(const Design& design, const LstmOnEngine& lstm) {
  if (!design.lstm_projects(0)) return {false, design.lstm_resident(0)};
  for (const bool split : {false, true}) {
    const LstmTask step = lstm.step(split);
    if (design.lstm_resident(0) &&
        step.gate_rows * LstmOnEngine::gate_room(step) <= design.lstm.resident_rows[0])
      return {split, true};
  }
  return {LstmOnEngine::gate_room(lstm.step(false)) > design.lstm.parameter_rows, false};
}

bool shares_resident_rows(Builder& builder, const Layer& own) {
  return std::ranges::any_of(builder.network.layers, [&](const Layer& layer) {
    return &layer != &own && layer.kind == LayerKind::kLstm &&
           plan_steps(builder.design, {builder, layer.cell, 0, layer.name}).resident;
  });
}

// Loading them is part of the layer's work, unless they can stay from one sample to the next.
void load_weights(Builder& builder, const Layer& layer, Header loading, std::int64_t layer_tag) {
  const bool shared = shares_resident_rows(builder, layer);
  loading.tag = shared ? layer_tag : builder.add_task({layer.name + " weights", kEngine, true});
  (shared ? builder.program.cnn : builder.program.lstm_tables).push_back(Descriptor().set(loading));
}

Descriptor add_projection(Builder& builder, const LstmOnEngine& lstm, int index) {
  const Tiles tiles = lstm.add_matrix(lstm.projection(), false);
  Header header = lstm.executing(lstm.projection());
  header.tag = builder.add_task({.name = builder.network.layers[index].name + " projection",
                                 .engine = kEngine,
                                 .layer = index,
                                 .first_weight = lstm.first_weight(tiles),
                                 .projects = true});
  header.store_address = builder.allocate(lstm.projection_bytes());
  return Descriptor().set(header).set(tiles).set(lstm.projection());
}

}  // namespace

void prepare_steps(Builder& builder) {
  if (std::ranges::count(builder.network.layers, LayerKind::kLstm, &Layer::kind) == 0) return;
  const std::string name = builder.design.engine_name(kEngine) + " tables";
  builder.program.lstm_tables.push_back(
      Descriptor().set(Header{.tag = builder.add_task({name, kEngine, true}),
                              .load2_address = add_cell_constants(builder),
                              .load2_beats = builder.beats(sizeof(SigmoidTable))}));
}

void compile_steps(Builder& builder, int layer, Address input, Address output) {
  const Layer& source = builder.network.layers[layer];
  const LstmOnEngine lstm(builder, source.cell, 0, source.name);
  const auto [split, resident] = plan_steps(builder.design, lstm);
  Descriptor projection = split ? add_projection(builder, lstm, layer) : Descriptor();

  LstmTask task = lstm.step(split);
  const Tiles tiles = lstm.add_matrix(task, resident);
  Header header = lstm.executing(task);
  header.tag = builder.add_task(
      {.name = source.name, .engine = kEngine, .layer = layer, .first_weight = lstm.first_weight(tiles)});
  if (resident) load_weights(builder, source, lstm.loading(tiles), header.tag);

  std::vector<Descriptor>& descriptors = builder.program.cnn;
  const Geometry geometry = builder.network.geometry(source);
  const std::int64_t steps = geometry.output.height;
  builder.require_ring(std::ssize(descriptors) + steps);
  header.store_address = builder.program.zero_state;
  for (std::int64_t step = 0; step < steps; ++step) {
    const std::int64_t row = (source.reversed ? steps - 1 - step : step) * builder.design.activation_bytes();
    header.load0_address = input + row * geometry.input.channels;
    if (split) {
      descriptors.push_back(
          projection.edit<Header>([&](Header& own) { own.load0_address = header.load0_address; }));
      header.load0_address = projection.get<Header>().store_address;
    }
    header.load1_address = header.store_address;
    header.store_address = output + row * geometry.output.channels;
    task.first_step = step == 0;
    descriptors.push_back(Descriptor().set(header).set(resident ? Tiles{} : tiles).set(task));
  }
}

}  // namespace hydrate
