// Mirrors how the RTL's modules size and instantiate each other. A test holds it against synthesis.
#include "model/power/hardware.hpp"

#include <algorithm>
#include <set>

#include "model/base/numbers.hpp"
#include "model/compiler/slices.hpp"
#include "model/design/buffer_shape.hpp"
#include "model/design/stage_sizes.hpp"
#include "model/power/part_list.hpp"

namespace hydrate {
namespace {

class Inventory : public PartList {
 public:
  explicit Inventory(const Design& design) : PartList(design) {
    add("hydrate", {{"LSTM_LAYERS", design.lstm_layers()}});
    add("clock_gate", {}, design.engines());
    add("axi_interconnect", {{"MASTERS", design.engines()},
                             {"BUS_BYTES", bus_},
                             {"OUTSTANDING_READS", design.bus.outstanding_reads}});
    add_pre();
    add_nnpe();
    for (int layer = 0; layer < design.lstm_layers(); ++layer) add_lstm(layer);
    add_hd();
    add_post();
  }

 private:
  void begin_engine(const char* module, Parameters parameters) {
    ++engine_;
    const Parameters dma{{"BUS_BYTES", bus_}, {"BURST_BYTES", design_.bus.burst_bytes}};
    parameters.insert(dma.begin(), dma.end());
    add(module, std::move(parameters));
    add("engine_shell", dma);
  }

  // Of weights and of scales.
  struct Rows {
    int weights, scales;
  };

  void add_parameter_buffer(int units, std::int64_t vector_bytes, int slots, Rows slot, Rows resident,
                            bool ultra) {
    add("parameter_buffer", {{"BUS_BYTES", bus_},
                             {"UNITS", units},
                             {"VECTOR_BYTES", vector_bytes},
                             {"SLOTS", slots},
                             {"ROWS", slot.weights},
                             {"GROUPS", slot.scales},
                             {"RESIDENT_ROWS", resident.weights},
                             {"RESIDENT_GROUPS", resident.scales},
                             {"ULTRA", ultra}});
    const auto add_rows = [&](const char* name, std::int64_t row_bytes, int Rows::*kind, bool in_ultra) {
      const std::int64_t pitch = row_pitch(row_bytes, bus_);
      const auto whole_beats = [&](const Rows& rows) { return round_up(rows.*kind * pitch, bus_) / pitch; };
      add_stream_ram(name, Holds::kTables, pitch, whole_beats(resident) + slots * whole_beats(slot),
                     in_ultra);
    };
    add_rows("weights", units * vector_bytes, &Rows::weights, ultra);
    add_rows("scales", units * 8, &Rows::scales, false);
  }

  void add_lanes(int units, int lanes, int units_per_multiplier) {
    add_vector_units(units, lanes, units_per_multiplier);
    add("output_stage", {}, units);
  }

  void add_pre() {
    begin_engine("pre", {{"LANE_TYPE", lane_type_}, {"BUFFER_PIXELS", design_.pre.buffer_pixels}});
    add_output_buffer(3 * element_, design_.pre.buffer_pixels);
  }

  void add_nnpe() {
    const auto& nnpe = design_.nnpe;
    begin_engine("nnpe", {{"LANE_TYPE", lane_type_},
                          {"UNITS", nnpe.units},
                          {"LANES", nnpe.lanes},
                          {"TREE_FAN_IN", design_.lane.tree_fan_in},
                          {"UNITS_PER_MULTIPLIER", design_.lane.units_per_multiplier},
                          {"POOL_LANES", nnpe.pool_lanes},
                          {"BUFFER_KIB", nnpe.buffer_kib},
                          {"ULTRA_BUFFERS", nnpe.ultra_buffers},
                          {"PARAMETER_ROWS", nnpe.parameter_rows},
                          {"RESIDENT_ROWS", nnpe.resident_rows},
                          {"CARRIED_ROWS", nnpe.carried_rows},
                          {"SPARSE", nnpe.sparse},
                          {"HELD_PIXELS", nnpe.held_pixels},
                          {"PACKED_ROWS", nnpe.packed_rows}});
    add("nnpe_rules", {{"HELD_PIXELS", nnpe.held_pixels}, {"PACKED_ROWS", nnpe.packed_rows}});
    const BufferShape shape(design_);
    const std::int64_t buffer_bytes = std::int64_t{nnpe.buffer_kib} * 1024;
    add("activation_buffers", {{"BUFFER_BYTES", buffer_bytes},
                               {"ULTRA_BUFFERS", nnpe.ultra_buffers},
                               {"RING_BYTES", shape.ring_bytes},
                               {"VECTOR_BYTES", element_ * shape.vector_lanes},
                               {"WORD_BYTES", shape.word_bytes},
                               {"ELEMENT_BYTES", element_},
                               {"RUNS", nnpe.packed_rows}});
    for (const std::int64_t bytes : {element_ * shape.vector_lanes, std::int64_t{shape.word_bytes}}) {
      add("buffer_port", {{"RING_BYTES", shape.ring_bytes}, {"BYTES", bytes}, {"ELEMENT_BYTES", element_}});
    }
    for (const bool ultra : {true, false}) {
      add_ram({.name = "activations",
               .count = (ultra ? nnpe.ultra_buffers : 3 - nnpe.ultra_buffers) * shape.ring_bytes / 8,
               .width_bits = 64,
               .words = ceil_div(buffer_bytes, shape.ring_bytes),
               .lane_bits = 8,
               .ultra = ultra});
    }
    add("nnpe_padding",
        {{"LANES", shape.vector_lanes}, {"ELEMENT_BITS", 8 * element_}, {"RUNS", nnpe.packed_rows}});
    add_parameter_buffer(nnpe.units, nnpe.lanes * design_.nnpe_weight_bits() / 8, 2,
                         {nnpe.parameter_rows, nnpe.parameter_rows},
                         {nnpe.resident_rows, resident_groups(design_)}, false);
    add_lanes(nnpe.units, nnpe.lanes, design_.lane.units_per_multiplier);
    if (nnpe.sparse) add("sparse_weights", {}, nnpe.units * nnpe.lanes / 4);
    add("sum_source", {}, nnpe.units);
    add("activation_table", {}, nnpe.units);
    add_ram({.name = "activation tables",
             .holds = Holds::kTables,
             .count = nnpe.units,
             .width_bits = 64,
             .words = 32,
             .lane_bits = 8});
    add("carried_sums", {{"UNITS", nnpe.units}, {"ROWS", nnpe.carried_rows}});
    add_ram({.name = "carried sums", .width_bits = 32 * nnpe.units, .words = nnpe.carried_rows});
    if (nnpe.held_pixels == 1) return;
    add("partial_sums", {{"UNITS", nnpe.units}, {"PIXELS", nnpe.held_pixels}});
    add_ram({.name = "partial sums",
             .holds = Holds::kSums,
             .width_bits = 32 * nnpe.units,
             .words = nnpe.held_pixels});
  }

  void add_lstm(int layer) {
    const auto& lstm = design_.lstm;
    const int lanes = lstm.lanes[layer];
    const int inputs = layer == 0 ? lstm.max_inputs : lstm.max_hidden;
    const int resident = design_.lstm_resident(layer) ? lstm.resident_rows[layer] : 0;
    const bool ultra = lstm.ultra_weights && resident > 0;
    const bool projects = design_.lstm_projects(layer);
    begin_engine("lstm", {{"LANE_TYPE", lane_type_},
                          {"LANES", lanes},
                          {"TREE_FAN_IN", design_.lane.tree_fan_in},
                          {"MAX_INPUTS", inputs},
                          {"MAX_HIDDEN", lstm.max_hidden},
                          {"PARAMETER_SLOTS", lstm.parameter_slots},
                          {"PARAMETER_ROWS", lstm.parameter_rows},
                          {"RESIDENT_ROWS", resident},
                          {"ULTRA_WEIGHTS", ultra},
                          {"PROJECTS", projects}});
    add_stream_ram("inputs", Holds::kData, element_ * lanes, ceil_div(inputs, lanes));
    add_stream_ram("hidden state", Holds::kData, element_ * lanes,
                   std::max<std::int64_t>(projects ? 2 : 1, ceil_div(lstm.max_hidden, lanes)));
    const auto gates_in = [&](int rows) { return std::min(rows / 2, 4 * lstm.max_hidden); };
    add_parameter_buffer(1, lanes * design_.weight_bits() / 8,
                         resident == 0 || projects ? lstm.parameter_slots : 0,
                         {lstm.parameter_rows, std::max(1, gates_in(lstm.parameter_rows))},
                         {resident, gates_in(resident)}, ultra);
    add_lanes(1, lanes, 1);
    add("lstm_cell", {{"BUS_BYTES", bus_}, {"MAX_HIDDEN", lstm.max_hidden}});
    add_stream_ram("sigmoid of gates", Holds::kTables, 1, 256);
    add_stream_ram("sigmoid of cells", Holds::kTables, 1, 256);
    add_ram({.name = "cells", .width_bits = 16, .words = lstm.max_hidden});
    add_output_buffer(element_, lstm.max_hidden);
    if (!projects) return;
    add("lstm_projections", {{"BUS_BYTES", bus_}, {"MAX_HIDDEN", lstm.max_hidden}});
    add_stream_ram("projection", Holds::kData, 4, 4 * lstm.max_hidden);
    add_output_buffer(4, 4 * lstm.max_hidden);
  }

  void add_hd_encoder(const char* features, const char* positions, const char* levels) {
    const auto& hd = design_.hd;
    add("hd_encoder", {{"BUS_BYTES", bus_},
                       {"LANE_TYPE", lane_type_},
                       {"DIMENSIONS", hd.dimensions},
                       {"MAX_FEATURES", hd.max_features},
                       {"BITS", hd.encoder_bits}});
    const std::int64_t slices = hd.dimensions / slice_bits(hd);
    add_stream_ram(features, Holds::kData, element_, hd.max_features);
    add_stream_ram(positions, Holds::kTables, slice_bits(hd) / 8, slices * hd.max_features);
    add_stream_ram(levels, Holds::kTables, slice_bits(hd) / 8, slices * 256);
  }

  void add_hd() {
    const auto& hd = design_.hd;
    begin_engine("hd", {{"LANE_TYPE", lane_type_},
                        {"DIMENSIONS", hd.dimensions},
                        {"MAX_FEATURES", hd.max_features},
                        {"MAX_CLASSES", hd.max_classes},
                        {"ENCODER_BITS", hd.encoder_bits},
                        {"DECODER_BITS", hd.decoder_bits},
                        {"SHARED_ENCODER", hd.shared_encoder}});
    add_hd_encoder("features", "positions", "levels");
    if (!hd.shared_encoder) add_hd_encoder("training features", "training positions", "training levels");
    const std::int64_t quads = ceil_div(hd.dimensions, 32);
    add("hd_votes", {{"QUADS", quads}});
    add_ram({.name = "votes", .width_bits = 16 * 32, .words = quads});
    const int query_bits = std::max({32, hd.encoder_bits, hd.decoder_bits});
    add_ram({.name = "query",
             .width_bits = query_bits,
             .words = ceil_div(hd.dimensions, query_bits),
             .lane_bits = slice_bits(hd)});

    add("hd_decoder", {{"BUS_BYTES", bus_},
                       {"DIMENSIONS", hd.dimensions},
                       {"MAX_CLASSES", hd.max_classes},
                       {"BITS", hd.decoder_bits}});
    const std::int64_t pitch =
        round_up(hd.dimensions, std::max(design_.bus.width_bits, hd.decoder_bits)) / hd.decoder_bits;
    add_stream_ram("exemplars", Holds::kTables, hd.decoder_bits / 8, hd.max_classes * pitch);
    add_ram({.name = "sums", .width_bits = 32, .words = hd.max_classes});
    add_output_buffer(4, std::max<std::int64_t>(hd.max_classes, quads));
  }

  void add_post() {
    begin_engine("post", {{"MAX_CLASSES", design_.hd.max_classes}});
    add_stream_ram("distances", Holds::kData, 4, design_.hd.max_classes);
    add_output_buffer(4, 5);
  }

  const std::int64_t element_ = design_.activation_bytes();
  const std::int64_t lane_type_ = static_cast<int>(design_.lane.type);
};

PartList list_of(const Design& design) {
  return design.stream.enabled ? stream_parts(design) : PartList(Inventory(design));
}

}  // namespace

bool is_part(const std::string& module) {
  static const std::set<std::string> flattened{
      "delay_line",       "countdown",   "fifo",         "burst_splitter", "dma_reader",
      "dma_writer",       "arbiter",     "nnpe_pool",    "nnpe_sequencer", "nnpe_windows",
      "engine_registers", "stream",      "stream_units", "stream_endings", "stream_parameters",
      "loop_counter",     "adder_level", "fixed_tanh"};
  return !flattened.contains(module);
}

Part part_of(const RamUse& ram) {
  return {
      "ram",
      {{"WIDTH", ram.width_bits}, {"WORDS", ram.words}, {"LANE_BITS", ram.lane_bits}, {"ULTRA", ram.ultra}}};
}

std::vector<PartUse> parts_of(const Design& design) { return list_of(design).parts; }

std::vector<RamUse> rams_of(const Design& design) { return list_of(design).rams; }

int lanes_of(const Design& design, int engine) {
  if (design.stream.enabled) {
    int lanes = 0;
    for (const StreamStage& stage : design.stream.stages) lanes += StageSizes{design, stage}.lanes();
    return design.has_engine(engine) ? lanes : 0;
  }
  if (engine == Design::kNnpeEngine) return design.nnpe.units * design.nnpe.lanes;
  const int layer = engine - Design::lstm_engine(0);
  return layer >= 0 && layer < design.lstm_layers() ? design.lstm.lanes[layer] : 0;
}

}  // namespace hydrate
