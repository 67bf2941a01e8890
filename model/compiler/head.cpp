// Descriptors and tables for the blocks behind the CNN: the LSTM, the classifier and the post-processor.
#include <algorithm>

#include "model/base/error.hpp"
#include "model/compiler/builder.hpp"
#include "model/compiler/parameter_layout.hpp"
#include "model/compiler/slices.hpp"
#include "model/kernels/elements.hpp"

namespace hydrate {
namespace {

// A layer may run this many steps ahead of the engine that reads its output.
constexpr int kHiddenSlots = 4;

void add_lstm_layer(Builder& builder, int index, Address sigmoid) {
  const Design& design = builder.design;
  Program& program = builder.program;
  const LstmLayer& layer = builder.network.lstm[index];
  const int engine = Design::lstm_engine(index);
  const std::string name = design.engine_name(engine);
  const int lanes = design.lstm.lanes[index];
  if (index == 0) builder.require(name, "lstm.max_inputs", design.lstm.max_inputs, layer.inputs);
  builder.require(name, "lstm.max_hidden", design.lstm.max_hidden, layer.hidden);

  const ParameterLayout layout(design, 1, lanes, kGates * layer.hidden, {layer.inputs, layer.hidden});
  const bool resident = design.lstm_resident(index);
  if (resident) {
    builder.require(name, "lstm.resident_rows", design.lstm.resident_rows[index],
                    layout.groups() * layout.rows_per_group());
  } else {
    builder.require(name, "lstm.parameter_rows", design.lstm.parameter_rows, layout.rows_per_group());
  }
  Tiles tiles =
      layout.tiles(0, resident ? layout.groups() : design.lstm.parameter_rows / layout.rows_per_group());
  tiles.address = builder.add_constant(layout.bytes(tiles),
                                       [&] { return layout.pack(tiles, layer.weights, layer.scales); });
  const Address weights = tiles.address + tiles.scale_beats * design.bus_bytes();

  program.lstm_tables.push_back(
      Descriptor().set(Header{.tag = builder.add_task({name + " tables", engine, true}),
                              .load0_address = tiles.address,
                              .load0_beats = resident ? tiles.scale_beats : 0,
                              .load1_address = weights,
                              .load1_beats = resident ? tiles.beats - tiles.scale_beats : 0,
                              .load2_address = sigmoid,
                              .load2_beats = builder.beats(sizeof(SigmoidTable))}));

  program.hidden.push_back(builder.activation_slots(layer.hidden, kHiddenSlots));
  const LstmTask step{ceil_div(layer.inputs, lanes), ceil_div(layer.hidden, lanes), kGates * layer.hidden};
  const std::int64_t chunk_bytes = lanes * design.activation_bytes();
  const Header header{.tag = builder.add_task({.name = name, .engine = engine, .first_weight = weights}),
                      .execute = 1,
                      .load0_beats = builder.beats(step.input_chunks * chunk_bytes),
                      .load1_beats = builder.beats(step.hidden_chunks * chunk_bytes),
                      .store_bytes = layer.hidden * design.activation_bytes()};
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
  const SigmoidTable& table = sigmoid_table();
  const Address sigmoid =
      builder.add_constant(sizeof table, [&] { return Bytes(table.begin(), table.end()); });
  const Slots zero = builder.activation_slots(design.lstm.max_hidden, 1);
  builder.program.zero_state = zero.base;
  if (builder.with_values) {
    const Bytes state(zero.pitch / design.activation_bytes(), kHiddenZeroPoint);
    builder.program.image.push_back({zero.base, elements_of(state, design.activation_bytes())});
  }
  for (int index = 0; index < design.lstm_layers(); ++index) add_lstm_layer(builder, index, sigmoid);
}

void compile_classifier(Builder& builder) {
  const Design& design = builder.design;
  const Classifier& hd = builder.network.classifier;
  Program& program = builder.program;
  const int features = builder.network.lstm.back().hidden;
  builder.require("its classifier", "hd.dimensions", design.hd.dimensions, hd.dimensions);
  builder.require("its classifier", "hd.max_features", design.hd.max_features, features);
  builder.require("its classifier", "hd.max_classes", design.hd.max_classes, hd.classes);
  if (hd.dimensions % std::max(design.hd.encoder_bits, design.hd.decoder_bits) != 0) {
    refuse(
        "network '{}' has {} HD dimensions, which hd.encoder_bits = {} and hd.decoder_bits = {} must divide",
        builder.network.name, hd.dimensions, design.hd.encoder_bits, design.hd.decoder_bits);
  }

  const std::int64_t bytes = hd.dimensions / 8;
  const int slice_bytes = slice_bits(design.hd) / 8;
  const int word_bytes = design.hd.decoder_bits / 8;
  const Address positions =
      builder.add_constant(features * bytes, [&] { return transposed(hd.positions, features, slice_bytes); });
  const Address levels =
      builder.add_constant(kHdLevels * bytes, [&] { return transposed(hd.levels, kHdLevels, slice_bytes); });
  // Each exemplar starts on a beat, so that a trained one can be stored behind the others.
  const std::int64_t pitch = round_up(bytes, std::max(design.bus_bytes(), word_bytes));
  const Address exemplars = builder.add_constant(design.hd.max_classes * pitch, [&] {
    Bytes table(hd.classes * pitch);
    for (int index = 0; index < hd.classes; ++index) {
      std::copy_n(&hd.exemplars[index * bytes], bytes, &table[index * pitch]);
    }
    return table;
  });
  program.classes = hd.classes;
  program.exemplar_bytes = bytes;
  program.exemplars = {exemplars, pitch, design.hd.max_classes};
  program.distances = builder.activation_slots(4 * design.hd.max_classes, 2);
  program.results = builder.activation_slots(4 * kResultWords, 2);

  program.hd_tables.set(Header{.tag = builder.add_task({"hd tables", design.hd_engine(), true}),
                               .load0_address = positions,
                               .load0_beats = builder.beats(features * bytes),
                               .load1_address = levels,
                               .load1_beats = builder.beats(kHdLevels * bytes),
                               .load2_address = exemplars,
                               .load2_beats = builder.beats(hd.classes * pitch)});
  program.hd_step
      .set(Header{.tag = builder.add_task({"classify", design.hd_engine()}),
                  .execute = 1,
                  .load0_beats = builder.beats(features * design.activation_bytes())})
      .set(HdTask{.features = features,
                  .slices = bytes / slice_bytes,
                  .words = bytes / word_bytes,
                  .exemplar_pitch = pitch / word_bytes,
                  .exemplar_quads = ceil_div(bytes, 4)});
  program.rank.set(Header{.tag = builder.add_task({"rank", design.post_engine()}),
                          .execute = 1,
                          .store_bytes = 4 * kResultWords});
}

}  // namespace hydrate
