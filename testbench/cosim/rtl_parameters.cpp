// The design's keys as the RTL's parameters.
#include <fmt/core.h>

#include "model/base/error.hpp"
#include "model/design/stage_fields.hpp"
#include "testbench/cosim/rtl_build.hpp"

namespace hydrate {
namespace {

using Numbers = std::map<std::string, int>;

void add(RtlModule& module, const Numbers& numbers, const std::string& prefix = "") {
  for (const auto& [name, value] : numbers) module.parameters[prefix + name] = std::to_string(value);
}

// Every engine has these, so none can be had of a design without RTL.
Numbers dma(const Design& design) {
  if (design.lane.cycles_per_step > 1) {
    refuse("{}: lane.cycles_per_step = {} has no RTL, whose lanes take a step each cycle", design.name,
           design.lane.cycles_per_step);
  }
  return {{"BUS_BYTES", design.bus_bytes()}, {"BURST_BYTES", design.bus.burst_bytes}};
}

Numbers nnpe(const Design::Nnpe& keys) {
  return {{"UNITS", keys.units},
          {"LANES", keys.lanes},
          {"POOL_LANES", keys.pool_lanes},
          {"BUFFER_KIB", keys.buffer_kib},
          {"ULTRA_BUFFERS", keys.ultra_buffers},
          {"PARAMETER_ROWS", keys.parameter_rows},
          {"RESIDENT_ROWS", keys.resident_rows},
          {"CARRIED_ROWS", keys.carried_rows},
          {"SPARSE", keys.sparse},
          {"HELD_PIXELS", keys.held_pixels},
          {"PACKED_ROWS", keys.packed_rows}};
}

Numbers lstm(const Design& design, int layer) {
  return {{"MAX_INPUTS", layer == 0 ? design.lstm.max_inputs : design.lstm.max_hidden},
          {"MAX_HIDDEN", design.lstm.max_hidden},
          {"PARAMETER_SLOTS", design.lstm.parameter_slots},
          {"PARAMETER_ROWS", design.lstm.parameter_rows},
          {"PROJECTS", design.lstm_projects(layer)}};
}

int resident_rows(const Design& design, int layer) {
  return design.lstm_resident(layer) ? design.lstm.resident_rows[layer] : 0;
}

Numbers hd(const Design::Hd& keys) {
  return {{"DIMENSIONS", keys.dimensions},     {"MAX_FEATURES", keys.max_features},
          {"MAX_CLASSES", keys.max_classes},   {"ENCODER_BITS", keys.encoder_bits},
          {"DECODER_BITS", keys.decoder_bits}, {"SHARED_ENCODER", keys.shared_encoder}};
}

RtlModule stream(const Design& design, const char* top) {
  RtlModule module{top};
  for (const auto& [name, value] : stream_parameters(design)) module.parameters[name] = std::to_string(value);
  std::string shapes;
  for (const StreamStage& stage : design.stream.stages) {
    for (const auto& field : stage_fields(design, stage))
      shapes.insert(0, fmt::format("{:04x}", field.second));
  }
  const auto bits = kMostStages * kStageFieldBits * shapes.size() / 4 / design.stream.stages.size();
  module.parameters["SHAPES"] = fmt::format("{}'h{}", bits, shapes);
  return module;
}

}  // namespace

RtlModule whole_accelerator(const Design& design) {
  if (design.stream.enabled) {
    RtlModule module = stream(design, "hydrate_stream");
    add(module, {{"OUTSTANDING_READS", design.bus.outstanding_reads}});
    return module;
  }
  RtlModule module{"hydrate"};
  add(module, dma(design));
  add(module, {{"OUTSTANDING_READS", design.bus.outstanding_reads},
               {"LANE_TYPE", static_cast<int>(design.lane.type)},
               {"TREE_FAN_IN", design.lane.tree_fan_in},
               {"UNITS_PER_MULTIPLIER", design.lane.units_per_multiplier},
               {"PRE_BUFFER_PIXELS", design.pre.buffer_pixels},
               {"LSTM_ULTRA_WEIGHTS", design.lstm.ultra_weights},
               {"LSTM_LAYERS", design.lstm_layers()}});
  add(module, nnpe(design.nnpe), "NNPE_");
  add(module, lstm(design, 0), "LSTM_");
  add(module, hd(design.hd), "HD_");
  std::string lanes = "128'h";
  std::string rows = lanes;
  for (int layer = design.lstm_layers() - 1; layer >= 0; --layer) {
    lanes += fmt::format("{:08x}", design.lstm.lanes[layer]);
    rows += fmt::format("{:08x}", resident_rows(design, layer));
  }
  module.parameters["LSTM_LANES"] = lanes;
  module.parameters["LSTM_RESIDENT_ROWS"] = rows;
  return module;
}

RtlModule one_engine(const Design& design, int engine) {
  if (!design.has_engine(engine))
    refuse("design '{}' is a stream, and so has no {}", design.name, design.block_name(engine));
  if (design.stream.enabled) return stream(design, "stream");
  RtlModule module{design.block_name(engine)};
  add(module, dma(design));
  if (engine != design.post_engine()) add(module, {{"LANE_TYPE", static_cast<int>(design.lane.type)}});
  if (engine == Design::kPreEngine) {
    add(module, {{"BUFFER_PIXELS", design.pre.buffer_pixels}});
  } else if (engine == design.hd_engine()) {
    add(module, hd(design.hd));
  } else if (engine == design.post_engine()) {
    add(module, {{"MAX_CLASSES", design.hd.max_classes}});
  } else if (engine == Design::kNnpeEngine) {
    add(module, nnpe(design.nnpe));
    add(module, {{"TREE_FAN_IN", design.lane.tree_fan_in},
                 {"UNITS_PER_MULTIPLIER", design.lane.units_per_multiplier}});
  } else {
    const int layer = engine - Design::lstm_engine(0);
    add(module, lstm(design, layer));
    add(module, {{"TREE_FAN_IN", design.lane.tree_fan_in},
                 {"LANES", design.lstm.lanes[layer]},
                 {"RESIDENT_ROWS", resident_rows(design, layer)},
                 {"ULTRA_WEIGHTS", design.lstm.ultra_weights && design.lstm_resident(layer)}});
  }
  return module;
}

RtlModule interconnect(const Design& design) {
  RtlModule module{"axi_interconnect"};
  add(module, {{"MASTERS", design.engines()},
               {"BUS_BYTES", design.bus_bytes()},
               {"OUTSTANDING_READS", design.bus.outstanding_reads}});
  return module;
}

}  // namespace hydrate
