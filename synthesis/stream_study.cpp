#include "synthesis/stream_study.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/compiler/program.hpp"
#include "model/control/stream_host.hpp"
#include "model/network/samples.hpp"
#include "model/power/stream_events.hpp"
#include "testbench/cosim/stream_reference.hpp"

namespace hydrate {

std::vector<LayerEnergy> measure_stream(const Design& design, const Network& network, const Flow& flow,
                                        const Technology& technology) {
  const Program program = compile(network, design, true);
  const StreamHost host(design, network);
  const StreamEnds ends(design);
  const int frames = design.stream.batch;
  GateJob job{fmt::format("{} with {} lanes", network.name, design.lane_name()),
              Design::kNnpeEngine,
              Bytes(program.memory_bytes),
              {program.cnn_tables[0], batch_descriptor(design, program, frames)}};
  for (const Segment& segment : program.image) std::ranges::copy(segment.bytes, &job.memory[segment.address]);
  std::vector<Bytes> samples;
  for (const auto source = open_samples(network, std::nullopt); std::ssize(samples) < frames;) {
    const ByteSpan frame =
        ByteSpan(job.memory).subspan(program.frames.base + samples.size() * ends.frame_bytes);
    host.pack(samples.emplace_back(source->next().value_or(Bytes())), frame);
  }
  job.accepts = [&](ByteView stored) {
    StreamReference reference(design, network);
    return std::ranges::all_of(samples, [&](const Bytes& sample) {
      return reference
          .difference(host.unpack(sample, std::exchange(stored, stored.subspan(ends.result_bytes))))
          .empty();
    });
  };

  GateEnergy rest = GateEngine(design, Design::kNnpeEngine, flow, technology).measure(job);
  std::vector<LayerEnergy> parts;
  for (const StreamStage& stage : design.stream.stages) {
    const std::string path = fmt::format("stage[{}].", parts.size());
    LayerEnergy& own =
        parts.emplace_back(LayerEnergy{stage.name, design.lane_name(), stage_events(design, stage, frames)});
    std::erase_if(rest.places_pj, [&](const auto& place) {
      return place.first.starts_with(path) &&
             own.gates.places_pj.emplace(place.first.substr(path.size()), place.second).second;
    });
  }
  parts.push_back({"shell", design.lane_name(), shell_events(design, rest.counters), rest});
  return parts;
}

}  // namespace hydrate
