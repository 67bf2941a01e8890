// A stream's two descriptors: one loads every stage's parameters, and the other runs a batch.
#include "model/compiler/builder.hpp"
#include "model/compiler/stage_lowering.hpp"

namespace hydrate {

void compile_stream(Builder& builder) {
  const Design& design = builder.design;
  const std::vector<StreamStage>& stages = design.stream.stages;
  const StreamEnds ends(design);
  std::int64_t bytes = 0, real_ops = 0, lane_ops = 0;
  for (const StreamStage& stage : stages) {
    const StageSizes sizes{design, stage};
    bytes += sizes.parameter_bytes();
    lane_ops += sizes.frame_steps() * sizes.lanes();
    if (!sizes.pools()) real_ops += stage.output.pixels() * sizes.sums() * sizes.taps() * sizes.operands();
  }
  const Address address = builder.add_constant(bytes, [&] {
    Bytes all;
    for (std::size_t index = 0; index < stages.size(); ++index) {
      if (stages[index].ending == Ending::kMaxima) continue;
      const Bytes own =
          pack_stage({design, stages[index]}, lower_stage(design, builder.network, index).parameters);
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  });
  Program& program = builder.program;
  program.cnn_tables = {
      Descriptor().set(Header{.tag = builder.add_task({"stream parameters", Design::kNnpeEngine, true}),
                              .load0_address = address,
                              .load0_beats = builder.beats(bytes)})};
  program.frames = {builder.allocate(design.stream.batch * ends.frame_bytes)};
  program.features = {builder.allocate(design.stream.batch * ends.result_bytes)};
  const std::int64_t tag =
      builder.add_task({.name = "stream",
                        .engine = Design::kNnpeEngine,
                        .real_weights = static_cast<double>(real_ops) / static_cast<double>(lane_ops)});
  program.cnn = {Descriptor().set(Header{.tag = tag, .execute = 1, .store_address = program.features.base})};
}

Descriptor batch_descriptor(const Design& design, const Program& program, std::int64_t frames) {
  const StreamEnds ends(design);
  const std::int64_t beats = ceil_div(frames * ends.frame_bytes, design.bus_bytes());
  const std::int64_t tile_beats = ends.tile_rows * ends.row_bytes / design.bus_bytes();
  return Descriptor(program.cnn.front())
      .edit<Header>([&](Header& header) { header.store_bytes = frames * ends.result_bytes; })
      .set(Tiles{.address = program.frames.base,
                 .count = ceil_div(beats, tile_beats),
                 .last_beats = (beats - 1) % tile_beats + 1})
      .set(StreamTask{frames});
}

}  // namespace hydrate
