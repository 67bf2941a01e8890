#include "app/stream_output.hpp"

#include <fmt/format.h>

#include "model/timing/stream_schedule.hpp"

namespace hydrate {

Table stage_table(const Design& design) {
  Table table{1, {"Stage", "units", "lanes", "input bits", "cycles a frame", "FIFO rows", "parameter KiB"}};
  for (const StreamStage& stage : design.stream.stages) {
    const StageSizes sizes{design, stage};
    table.rows.push_back({stage.name, sizes.pools() ? "" : grouped(stage.units),
                          sizes.pools() ? "" : grouped(stage.lanes), grouped(stage.input_bits),
                          grouped(sizes.frame_cycles()), grouped(sizes.ring_rows()),
                          sizes.pools() ? "" : figure(sizes.parameter_bytes() / 1024.0)});
  }
  return table;
}

Json stream_json(const Design& design) {
  Json json{{"batch", design.stream.batch}, {"pipeline_latency_ms", pipeline_latency_ms(design)}};
  for (const StreamStage& stage : design.stream.stages) {
    const StageSizes sizes{design, stage};
    json["stages"].push_back({{"name", stage.name},
                              {"units", sizes.pools() ? Json() : Json(stage.units)},
                              {"lanes", sizes.pools() ? Json() : Json(stage.lanes)},
                              {"input_bits", stage.input_bits},
                              {"steps", sizes.frame_steps()},
                              {"cycles", sizes.frame_cycles()},
                              {"fifo_rows", sizes.ring_rows()},
                              {"parameter_bytes", sizes.parameter_bytes()}});
  }
  return json;
}

double pipeline_latency_ms(const Design& design) { return design.milliseconds(pipeline_cycles(design)); }

std::vector<std::string> stream_notes(const Design& design, const Network& network,
                                      const Measurement& measurement) {
  const std::vector<StreamStage>& stages = design.stream.stages;
  std::vector<std::string> work, notes;
  for (int index = 0; index < network.last_tensor(); ++index) {
    if (index < stages.front().layer || index > stages.back().layer)
      work.push_back(network.layers[index].name);
  }
  notes.push_back(
      fmt::format("The host packs each frame, and scales the results of {}{}{}. That is in no figure here.",
                  stages.back().name, work.empty() ? "" : "; it also computes ", fmt::join(work, ", ")));
  if (measurement.clipped_inputs > 0) {
    notes.push_back(fmt::format("{} input values lie beyond Q{}.{}, and are clipped.",
                                measurement.clipped_inputs, design.stream.integer_bits,
                                design.stream.fraction_bits));
  }
  if (measurement.frames % design.stream.batch != 0) {
    notes.push_back(
        fmt::format("A batch of {} frames is not full, so the stream is slower here than it can be.",
                    design.stream.batch));
  }
  return notes;
}

}  // namespace hydrate
